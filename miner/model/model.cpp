#include "model/model.h"

#include "automata/minimize.h"
#include "core/text.h"

namespace heddle {

std::string describe_size(const Model& model) {
  return fmt::format("{}, {}, {}", counted(model.dfa.size(), "state"),
                     counted(model.dfa.edge_count(), "edge"), counted(model.rules.size(), "rule")) +
         (model.deadlines.empty() ? "" : ", " + counted(model.deadlines.size(), "deadline"));
}

std::optional<EventId> match_event(const Model& model, std::string_view name) {
  if (const auto same = model.alphabet.find(name)) return same;
  if (model.matches_calls) {
    if (const auto call = model.alphabet.find(call_of(name))) return call;
    if (const auto function = model.alphabet.find(function_of(name))) return function;
  }
  return model.alphabet.find(kOtherEventName);
}

Dfa dfa_over(const Model& model, Alphabet& alphabet) {
  alphabet.adopt(model.alphabet);
  return project(model, alphabet);
}

Dfa project(const Model& model, const Alphabet& alphabet) {
  Dfa dfa(alphabet.size());
  while (dfa.size() < model.dfa.size()) dfa.add_state();
  for (const StateId state : dfa.states()) dfa.set_accepting(state, model.dfa.accepting(state));
  for (const EventId event : alphabet.events()) {
    const auto own = match_event(model, alphabet.name(event));
    if (!own) continue;
    for (const StateId state : dfa.states())
      dfa.set_edge(state, event, model.dfa.next(state, *own));
  }
  return dfa;
}

Model sorted_by_name(const Model& model) {
  Model sorted = model;
  sorted.alphabet = model.alphabet.sorted();
  sorted.dfa = reachable_part(dfa_over(model, sorted.alphabet));
  std::vector<EventId> symbols = sorted.alphabet.adopt(model.alphabet);
  symbols.push_back(static_cast<EventId>(symbols.size()));

  // Numbered breadth first, each state is reached before its turn comes.
  std::vector<StateId> original(sorted.dfa.size(), kStart);
  for (const StateId state : sorted.dfa.states()) {
    const StateId old = original[index(state)];
    for (const EventId event : model.dfa.allowed(old)) {
      original[index(sorted.dfa.next(state, symbols[index(event)]))] = model.dfa.next(old, event);
    }
    if (!model.evidence) continue;
    for (const EventId symbol : model.evidence->counts.symbols()) {
      sorted.evidence->counts(state, symbols[index(symbol)]) = model.evidence->counts(old, symbol);
      sorted.evidence->sureness(state, symbols[index(symbol)]) =
          model.evidence->sureness(old, symbol);
    }
  }
  for (SupportedRule& supported : sorted.rules) {
    for (EventSet* set : {&supported.rule.after, &supported.rule.barred, &supported.rule.until}) {
      *set = translate(*set, symbols);
      std::sort(set->begin(), set->end());
    }
  }
  return sorted;
}

}  // namespace heddle
