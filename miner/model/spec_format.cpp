#include "model/spec_format.h"

#include <absl/strings/str_split.h>

#include "automata/minimize.h"
#include "automata/product.h"
#include "core/line_reader.h"
#include "model/state_names.h"
#include "rules/formulas.h"

namespace heddle {
namespace {

constexpr int kVersion = 1;
constexpr std::string_view kVersionPrefix = "# heddle spec ";
constexpr std::size_t kMaxSpecBytes = std::size_t{256} << 20;

using Words = std::vector<std::string_view>;

/// A comment begins with a word that begins with '#'.
std::string_view without_comment(std::string_view line) {
  for (std::size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    if (at == 0 || is_blank(line[at - 1])) return line.substr(0, at);
  }
  return line;
}

/// People separate a list's items with commas too.
std::string_view list_item(std::string_view word) {
  return word.ends_with(',') && !word.ends_with("operator,") ? word.substr(0, word.size() - 1)
                                                             : word;
}

void parse_edges(const Words& words, Spec& spec, const Location& where) {
  if (words.size() < 5 || !equals_ignoring_case(words[3], "on")) {
    throw Error(where, "an edge reads \"FROM -> TO on EVENT...\"");
  }
  const StateId from = spec.automaton.state(words[0], where);
  const StateId to = spec.automaton.state(words[2], where);
  for (const std::string_view event : std::span(words).subspan(4)) {
    spec.automaton.nfa.edges.push_back({from, spec.alphabet.intern(list_item(event), where), to});
  }
}

/// "ltl" may be left out before a formula that could be nothing else.
bool begins_formula(std::string_view word) {
  const std::size_t rest = word.find_first_not_of("FGX");
  return rest == std::string_view::npos || word[rest] == '(' || word[rest] == '!';
}

void add_formula(std::string_view line, std::size_t offset, Spec& spec, Location where) {
  where.column = offset + 1;
  for (const ltl::Atom& atom : parse_formula(line.substr(offset), where).atoms)
    spec.alphabet.intern(atom.name, where);
  spec.formulas.emplace_back(trim(line.substr(offset)));
}

void add_deadline(Deadline deadline, Spec& spec, const Location& where) {
  if (spec.deadlines.size() == Deadline::kMost)
    throw Error(where, "more than {} deadlines", Deadline::kMost);
  for (const auto* list : {&deadline.after, &deadline.until}) {
    for (const std::string& name : *list) spec.alphabet.intern(name, where);
  }
  spec.deadlines.push_back(std::move(deadline));
}

struct Mention {
  std::string state;
  bool is_start;
  Location where;
};

void parse_line(std::string_view line, Spec& spec, std::vector<Mention>& mentions,
                const Location& where) {
  const Words words = split_words(line);
  if (words.empty()) return;
  const bool is_start = equals_ignoring_case(words[0], "start");
  const bool has_arrow = words.size() > 1 && words[1] == "->";
  const bool is_edge = has_arrow && words.size() > 4 && words[3] == "on";
  if (begins_formula(words[0]) && !is_edge) {
    add_formula(line, 0, spec, where);
  } else if (has_arrow) {
    parse_edges(words, spec, where);
  } else if (equals_ignoring_case(words[0], "ltl")) {
    add_formula(line, line.find(words[0]) + words[0].size(), spec, where);
  } else if (auto deadline = parse_deadline(words, where)) {
    add_deadline(std::move(*deadline), spec, where);
  } else if (begins_sentence(words[0])) {
    spec.sentences.push_back(parse_sentence(line, spec.alphabet, where));
  } else if (words.size() > 1 && equals_ignoring_case(words[0], "protocol")) {
    spec.protocol = trim(trim(line).substr(words[0].size()));
  } else if (is_start || equals_ignoring_case(words[0], "end")) {
    spec.names_ends = spec.names_ends || !is_start;
    for (const std::string_view name : std::span(words).subspan(1)) {
      mentions.push_back({std::string(list_item(name)), is_start, where});
    }
  } else {
    throw Error(
        where,
        "'{}' begins no line of a spec; expected \"FROM -> TO on EVENT\", \"after A, no B\", "
        "ltl, start, end, protocol, or a # comment",
        words[0]);
  }
}

/// In a rule, a call that is on no edge stands for all its outcomes.
EventSet bind_calls(const EventSet& named, const Spec& spec, const Alphabet& alphabet) {
  const auto names = [&](std::string_view name, bool only_off_edges) {
    const auto event = spec.alphabet.find(name);
    if (!event || !contains(named, *event)) return false;
    return !only_off_edges ||
           std::ranges::count(spec.automaton.nfa.edges, *event, &Edge::event) == 0;
  };
  EventSet events = all_events(alphabet.size());
  std::erase_if(events, [&](EventId event) {
    const std::string& name = alphabet.name(event);
    const bool has_own_name = spec.alphabet.find(name).has_value();
    return !names(name, false) && !names(call_of(name), has_own_name) &&
           !names(function_of(name), has_own_name);
  });
  return events;
}

Model build(const Spec& spec, bool with_edges) {
  Model model{.protocol = spec.protocol, .alphabet = spec.alphabet, .matches_calls = true};
  if (with_edges) {
    model.dfa = minimize(determinize(spec.automaton.nfa));
  } else {
    model.alphabet.intern(kOtherEventName);
    model.dfa = Dfa::universal(model.alphabet.size());
  }
  for (const Rule& rule : bind_rules(spec, model.alphabet)) {
    model.rules.push_back({rule});
    model.dfa = enforce(model.dfa, rule);
  }
  model.formulas = spec.formulas;
  for (const std::string& text : spec.formulas) {
    model.dfa = minimize(intersect(model.dfa, to_dfa(parse_formula(text, {}), model.alphabet)));
  }
  return model;
}

}  // namespace

Spec parse_spec(std::string text, const std::string& file) {
  Spec spec{std::move(text)};
  std::vector<Mention> mentions;
  Location where{file};
  for (const absl::string_view piece : absl::StrSplit(spec.text, '\n')) {
    const std::string_view line(piece.data(), piece.size());
    ++where.line;
    require_version(line, kVersionPrefix, kVersion, where);
    parse_line(without_comment(line), spec, mentions, where);
  }
  Nfa& nfa = spec.automaton.nfa;
  if (nfa.edges.empty() && spec.sentences.empty() && spec.formulas.empty() &&
      spec.deadlines.empty()) {
    throw Error(Location{file}, "the spec has neither an edge nor a rule");
  }
  for (const Mention& mention : mentions) {
    const auto state = spec.automaton.ids.find(mention.state);
    if (state == spec.automaton.ids.end()) {
      throw Error(mention.where, "the state '{}' is on no edge", mention.state);
    }
    (mention.is_start ? nfa.initial : nfa.accepting).push_back(state->second);
  }
  if (nfa.initial.empty()) nfa.initial = {kStart};
  for (std::size_t state = 0; !spec.names_ends && state < nfa.state_count; ++state) {
    nfa.accepting.push_back(static_cast<StateId>(state));
  }
  nfa.event_count = spec.alphabet.size();
  return spec;
}

Spec read_spec(const std::string& path) { return parse_spec(read_text(path, kMaxSpecBytes), path); }

Model to_model(const Spec& spec) {
  Model model = build(spec, !spec.automaton.nfa.edges.empty());
  model.spec_text = spec.text;
  model.deadlines = spec.deadlines;
  return model;
}

std::vector<Rule> bind_rules(const Spec& spec, const Alphabet& alphabet) {
  std::vector<Rule> rules;
  for (Sentence sentence : spec.sentences) {
    for (EventSet* set : {&sentence.rule.after, &sentence.rule.barred, &sentence.rule.until}) {
      *set = bind_calls(*set, spec, alphabet);
    }
    rules.push_back(sentence.bind(alphabet.size()));
  }
  return rules;
}

Model rules_of(const Spec& spec) { return build(spec, false); }

std::string spell_edges(std::vector<Edge> edges, std::span<const std::string> states,
                        const Alphabet& alphabet) {
  const auto order = [](const Edge& edge) {
    return std::tuple(edge.from, edge.to != edge.from, edge.to, edge.event);
  };
  std::sort(edges.begin(), edges.end(),
            [&](const Edge& a, const Edge& b) { return order(a) < order(b); });
  std::string text;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [from, event, to] = edges[i];
    if (i == 0 || edges[i - 1].from != from || edges[i - 1].to != to) {
      text +=
          fmt::format("{}{} -> {} on", i == 0 ? "" : "\n", states[index(from)], states[index(to)]);
    }
    text += ' ' + alphabet.name(event);
  }
  return edges.empty() ? text : text + '\n';
}

std::string spell_automaton(const Model& model) {
  const std::vector<std::string> names = state_names(model);
  std::string text = fmt::format("start {}\nend", names[0]);
  for (const StateId state : model.dfa.states()) {
    if (model.dfa.accepting(state)) text += ' ' + names[index(state)];
  }
  std::vector<Edge> edges;
  model.dfa.for_each_edge(
      [&](StateId from, EventId event, StateId to) { edges.push_back({from, event, to}); });
  return text + "\n\n" + spell_edges(std::move(edges), names, model.alphabet);
}

std::string spell_rules(std::span<const SupportedRule> rules, const Alphabet& alphabet) {
  std::string text;
  for (const SupportedRule& rule : rules) {
    text += to_sentence(rule.rule, alphabet);
    text += rule.applied > 0 ? fmt::format("  # {}\n", spell_support(rule)) : "\n";
  }
  return text;
}

std::string spell_deadlines(std::span<const Deadline> deadlines) {
  std::string text;
  for (const Deadline& deadline : deadlines)
    text += fmt::format("{}{}{}\n", to_sentence(deadline), deadline.cases > 0 ? "  # " : "",
                        spell_support(deadline));
  return text;
}

std::string to_spec(const Model& model) {
  if (!model.spec_text.empty()) return model.spec_text;
  std::string rules = spell_rules(model.rules, model.alphabet) + spell_deadlines(model.deadlines);
  for (const std::string& formula : model.formulas) rules += fmt::format("ltl {}\n", formula);
  return fmt::format("{}{}\nprotocol {}\n\n{}{}{}", kVersionPrefix, kVersion, model.protocol,
                     spell_automaton(model), rules.empty() ? "" : "\n", rules);
}

}  // namespace heddle
