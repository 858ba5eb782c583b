#include "model/json_format.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json.h"
#include "rules/formulas.h"
#include "rules/sentence.h"

namespace heddle {
namespace {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

constexpr std::string_view kFormat = "heddle-model";
constexpr int kVersion = 1;

OrderedJson write_state(const Model& model, StateId state) {
  const Evidence* const evidence = model.evidence ? &*model.evidence : nullptr;
  OrderedJson edges = OrderedJson::array();
  OrderedJson missing = OrderedJson::object();
  for (const EventId event : model.alphabet.events()) {
    const std::string& name = model.alphabet.name(event);
    if (model.dfa.allows(state, event)) {
      edges.push_back({{"event", name}, {"to", index(model.dfa.next(state, event))}});
      if (evidence != nullptr) edges.back()["count"] = evidence->counts(state, event);
    } else if (evidence != nullptr && evidence->sureness(state, event) > 0) {
      missing.get_ref<OrderedJson::object_t&>().emplace_back(name,
                                                             evidence->sureness(state, event));
    }
  }
  OrderedJson json{{"accepting", model.dfa.accepting(state)}, {"edges", std::move(edges)}};
  if (evidence != nullptr) {
    const EventId end = evidence->counts.end_symbol();
    if (!model.dfa.accepting(state))
      missing[std::string(kEndName)] = evidence->sureness(state, end);
    json["ends"] = evidence->counts(state, end);
    json["missing"] = std::move(missing);
  }
  return json;
}

OrderedJson write_rule(const SupportedRule& supported, const Alphabet& alphabet) {
  const Rule& rule = supported.rule;
  return {{"text", to_sentence(rule, alphabet)},
          {"from_start", rule.from_start},
          {"after", alphabet.names(rule.after)},
          {"barred", alphabet.names(rule.barred)},
          {"bars_end", rule.bars_end},
          {"until", alphabet.names(rule.until)},
          {"held", supported.held},
          {"applied", supported.applied}};
}

OrderedJson write_rules(const Model& model) {
  OrderedJson rules = OrderedJson::array();
  for (const SupportedRule& rule : model.rules) rules.push_back(write_rule(rule, model.alphabet));
  return rules;
}

std::string dump(const OrderedJson& json) {
  return json.dump(1, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

class ModelParser {
 public:
  explicit ModelParser(const std::string& file) : where_{file} {}

  Model parse(const Json& json) {
    if (!json.is_object() || json.value("format", "") != kFormat) {
      throw Error(where_, "this is not a Heddle model: \"format\" is not \"{}\"", kFormat);
    }
    if (const int version = json.at("version"); version != kVersion) {
      throw Error(where_, "the model is in format {}, and this Heddle reads format {}", version,
                  kVersion);
    }
    model_.protocol = json.at("protocol");
    model_.miner = json.value("miner", "");
    model_.matches_calls = json.value("matches_calls", false);
    for (const Json& name : json.at("events"))
      model_.alphabet.intern(name.get<std::string>(), where_);

    const Json& states = json.at("states");
    if (!states.is_array() || states.empty()) throw Error(where_, "the model has no states");
    model_.dfa = Dfa(model_.alphabet.size());
    while (model_.dfa.size() < states.size()) model_.dfa.add_state();
    if (json.contains("objects")) {
      model_.evidence = {json["objects"],
                         {states.size(), model_.alphabet.size()},
                         {states.size(), model_.alphabet.size()}};
    }
    for (const StateId state : model_.dfa.states()) parse_state(states[index(state)], state);
    for (const Json& rule : json.at("rules")) {
      model_.rules.push_back(
          {{rule.at("from_start"), event_set(rule.at("after")), event_set(rule.at("barred")),
            rule.at("bars_end"), event_set(rule.at("until"))},
           rule.at("held"),
           rule.at("applied")});
    }
    model_.hashes = json.value("hashes", CallHashes());
    model_.formulas = json.value("formulas", std::vector<std::string>());
    for (const std::string& formula : model_.formulas) parse_formula(formula, where_);
    for (const Json& deadline : json.value("deadlines", Json::array())) {
      model_.deadlines.push_back({deadline.at("after"), deadline.at("until"),
                                  deadline.at("within_us"), deadline.at("cases"),
                                  deadline.at("longest_us")});
      if (model_.deadlines.size() > Deadline::kMost)
        throw Error(where_, "more than {} deadlines", Deadline::kMost);
    }
    return std::move(model_);
  }

 private:
  EventId event(const std::string& name) const {
    const auto found = model_.alphabet.find(name);
    if (!found) throw Error(where_, "'{}' is not among the model's \"events\"", name);
    return *found;
  }

  EventSet event_set(const Json& names) const {
    EventSet events;
    for (const Json& name : names) events = union_of(events, {event(name)});
    return events;
  }

  void parse_state(const Json& json, StateId state) {
    Dfa& dfa = model_.dfa;
    dfa.set_accepting(state, json.at("accepting"));
    for (const Json& edge : json.at("edges")) {
      const EventId label = event(edge.at("event"));
      const std::size_t to = edge.at("to");
      if (to >= dfa.size() || dfa.allows(state, label)) {
        throw Error(where_, "in state {}, the edge for '{}' repeats or leads to no state",
                    index(state), model_.alphabet.name(label));
      }
      dfa.set_edge(state, label, static_cast<StateId>(to));
      if (model_.evidence) model_.evidence->counts(state, label) = edge.at("count");
    }
    if (!model_.evidence) return;
    const EventId end = model_.evidence->counts.end_symbol();
    model_.evidence->counts(state, end) = json.at("ends");
    for (const auto& [name, sureness] : json.at("missing").items()) {
      model_.evidence->sureness(state, name == kEndName ? end : event(name)) = sureness;
    }
  }

  Location where_;
  Model model_;
};

/// The library's message without its own name for the error.
std::string_view cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2);
}

}  // namespace

std::string to_json(const Model& model) {
  OrderedJson json{{"format", kFormat}, {"version", kVersion}, {"protocol", model.protocol}};
  if (!model.miner.empty()) json["miner"] = model.miner;
  if (model.evidence) json["objects"] = model.evidence->objects;
  if (model.matches_calls) json["matches_calls"] = true;
  json["events"] = model.alphabet.names();
  if (!model.hashes.empty()) json["hashes"] = model.hashes;
  json["rules"] = write_rules(model);
  if (!model.formulas.empty()) json["formulas"] = model.formulas;
  for (const auto& [after, until, within, cases, longest] : model.deadlines)
    json["deadlines"].push_back({{"after", after},
                                 {"until", until},
                                 {"within_us", within},
                                 {"cases", cases},
                                 {"longest_us", longest}});
  for (const StateId state : model.dfa.states())
    json["states"].push_back(write_state(model, state));
  return dump(json);
}

std::string rules_to_json(const Model& model) { return dump(write_rules(model)); }

Model parse_json_model(std::string_view text, const std::string& file) {
  try {
    return ModelParser(file).parse(parse_json(text, {file}));
  } catch (const Json::parse_error& error) {
    const std::string_view before =
        text.substr(0, std::min(error.byte, text.size()) - (text.empty() ? 0 : 1));
    const auto line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1;
    throw Error(Location{file, line}, "{}", cause_of(error));
  } catch (const Json::exception& error) {
    throw Error(Location{file}, "the model is malformed: {}", cause_of(error));
  }
}

}  // namespace heddle
