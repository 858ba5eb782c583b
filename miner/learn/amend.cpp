#include "learn/amend.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "automata/product.h"
#include "core/text.h"
#include "learn/cover.h"
#include "model/spec_format.h"
#include "rules/formulas.h"

namespace heddle {
namespace {

Evidence extend(const Evidence& evidence, const Dfa& dfa) {
  Evidence extended{
      evidence.objects, {dfa.size(), dfa.event_count()}, {dfa.size(), dfa.event_count()}};
  for (const StateId state : dfa.states()) {
    for (const EventId old : evidence.counts.symbols()) {
      const bool is_end = old == evidence.counts.end_symbol();
      const EventId symbol = is_end ? extended.counts.end_symbol() : old;
      extended.counts(state, symbol) = evidence.counts(state, old);
      if (!(is_end ? dfa.accepting(state) : dfa.allows(state, symbol)))
        extended.sureness(state, symbol) = evidence.sureness(state, old);
    }
  }
  return extended;
}

bool is_broken_rule(const std::string& line, std::span<const std::string> names) {
  const std::vector<std::string_view> words = split_words(line);
  const bool is_rule =
      !words.empty() && !words[0].starts_with('#') &&
      (words.size() < 5 || words[1] != "->" || words[3] != "on") &&
      std::ranges::none_of(std::array{"start", "end", "protocol"},
                           [&](const char* word) { return equals_ignoring_case(words[0], word); });
  if (!is_rule) return false;
  const Model rule = to_model(parse_spec(line, ""));
  return !(amend(rule, names).dfa == project(rule, amend(rule, names).alphabet));
}

}  // namespace

Model amend(const Model& model, std::span<const std::string> trace) {
  Corpus corpus(model.alphabet);
  Trace events;
  for (const std::string& name : trace) {
    const std::optional<EventId> known = match_event(model, name);
    events.push_back(name == kGapName ? kGap
                     : known && model.alphabet.name(*known) != kOtherEventName
                         ? *known
                         : corpus.alphabet.intern(name));
  }
  corpus.add(events);
  Model amended = model;
  amended.spec_text.clear();
  amended.alphabet = corpus.alphabet;
  amended.dfa = cover(project(model, corpus.alphabet), corpus);
  if (model.evidence) amended.evidence = extend(*model.evidence, amended.dfa);
  std::erase_if(amended.rules,
                [&](const SupportedRule& rule) { return !satisfies(amended.dfa, rule.rule); });
  std::erase_if(amended.formulas, [&](const std::string& text) {
    return find_difference(amended.dfa, to_dfa(parse_formula(text, {}), amended.alphabet))
        .has_value();
  });
  return amended;
}

std::string amend_text(const std::string& text, std::span<const std::string> trace) {
  std::string amended;
  const std::vector<std::string> lines = absl::StrSplit(absl::StripSuffix(text, "\n"), '\n');
  for (const std::string& line : lines)
    amended += fmt::format(
        "{}{}\n", is_broken_rule(line, trace) ? "# Broken by an accepted finding: " : "", line);
  const Spec spec = parse_spec(text, "");
  const Nfa& nfa = spec.automaton.nfa;
  if (nfa.edges.empty()) return amended;

  // The written states keep their numbers, but that the start trades places with the first.
  const auto place = [&](StateId state) {
    return state == nfa.initial[0] ? kStart : state == kStart ? nfa.initial[0] : state;
  };
  Model written{.alphabet = spec.alphabet, .dfa = Dfa(spec.alphabet.size()), .matches_calls = true};
  while (written.dfa.size() < nfa.state_count) written.dfa.add_state();
  for (const auto& [from, event, to] : nfa.edges)
    written.dfa.set_edge(place(from), event, place(to));
  for (const StateId state : nfa.accepting) written.dfa.set_accepting(place(state));
  const Model wider = amend(written, trace);
  const Dfa before = project(written, wider.alphabet);
  std::vector<Edge> added;
  wider.dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    if (!before.allows(from, event)) added.push_back({place(from), event, place(to)});
  });
  std::string additions = spell_edges(added, spec.automaton.names, wider.alphabet);
  for (const StateId state : before.states()) {
    if (wider.dfa.accepting(state) && !before.accepting(state))
      additions += fmt::format("end {}\n", spec.automaton.names[index(place(state))]);
  }
  return additions.empty() ? amended : fmt::format("{}\n# Accepted.\n{}", amended, additions);
}

}  // namespace heddle
