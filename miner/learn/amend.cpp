#include "learn/amend.h"

#include "automata/product.h"
#include "learn/cover.h"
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

}  // namespace heddle
