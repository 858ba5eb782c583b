#include "model/state_names.h"

#include <map>

#include "automata/paths.h"
#include "core/identifiers.h"
#include "model/spec_format.h"

namespace heddle {
namespace {

/// A state is named after the event that first leads there, unless another is this much commoner.
constexpr std::uint64_t kFarCommoner = 20;

/// Empty for a state that no written one stands for.
std::vector<std::string> written_names(const Model& model, const ShortestPaths& paths) {
  std::vector<std::string> names(model.dfa.size());
  if (model.spec_text.empty()) return names;
  const Spec spec = parse_spec(model.spec_text, "");
  if (spec.automaton.nfa.edges.empty()) return names;
  std::map<std::pair<StateId, std::string_view>, StateId> targets;
  for (const auto& [from, event, to] : spec.automaton.nfa.edges)
    targets.try_emplace({from, spec.alphabet.name(event)}, to);
  std::vector<StateId> written(model.dfa.size(), kNoState);
  for (const StateId state : paths.order) {
    if (const std::optional<Edge>& edge = paths.last_edge[index(state)]) {
      const auto target =
          targets.find({written[index(edge->from)], model.alphabet.name(edge->event)});
      if (target != targets.end()) written[index(state)] = target->second;
    } else {
      written[index(state)] = spec.automaton.nfa.initial[0];
    }
    if (written[index(state)] != kNoState)
      names[index(state)] = spec.automaton.names[index(written[index(state)])];
  }
  return names;
}

/// How much of the names is the library's own, as "sqlite3_" is.
std::size_t shared_prefix(const Alphabet& alphabet) {
  std::string_view prefix = alphabet.size() > 2 ? function_of(alphabet.names()[0]) : "";
  for (const std::string& name : alphabet.names())
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, function_of(name)).in1};
  return prefix.find_last_of("_:.") + 1;
}

/// "not_empty" for "empty:FALSE", and "after_close" for "close:OK".
std::string meaning_of(std::string_view event) {
  const std::string_view call = call_of(event);
  const std::string_view outcome = event.substr(call.size());
  if (outcome == ":TRUE") return std::string(call);
  if (outcome == ":FALSE") return fmt::format("not_{}", call);
  return fmt::format("after_{}", outcome == ":OK" ? call : event);
}

}  // namespace

std::vector<std::string> state_names(const Model& model) {
  const ShortestPaths paths(model.dfa);
  const std::size_t prefix = shared_prefix(model.alphabet);
  std::vector<std::optional<Edge>> entrances = paths.last_edge;
  const auto count = [&](const Edge& edge) {
    return model.evidence ? model.evidence->counts(edge.from, edge.event) : 0;
  };
  model.dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    std::optional<Edge>& best = entrances[index(to)];
    if (best && from != to && count({from, event, to}) > kFarCommoner * count(*best))
      best = {from, event, to};
  });
  const auto event_into = [&](StateId state) {
    return std::string_view(model.alphabet.name(entrances[index(state)]->event)).substr(prefix);
  };

  std::vector<std::string> names = written_names(model, paths);
  std::map<std::string, int> uses;
  Identifiers identifiers(Identifiers::kUnicode);
  for (const StateId state : model.dfa.states()) {
    std::string& name = names[index(state)];
    const std::optional<Edge>& entrance = entrances[index(state)];
    if (name.empty()) {
      name = entrance ? meaning_of(event_into(state)) : "new";
      // States that one event leads to differ by what came before it.
      if (entrance && ++uses[name] > 1 && entrances[index(entrance->from)])
        name += fmt::format("_since_{}", call_of(event_into(entrance->from)));
    }
    name = identifiers.make("", name);
    if (name.empty()) name = identifiers.make("state", "");
  }
  return names;
}

}  // namespace heddle
