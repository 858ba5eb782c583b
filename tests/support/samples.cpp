#include "support/samples.h"

#include "core/text.h"

namespace heddle::testing {

Trace trace_of(std::string_view text, Alphabet& alphabet) {
  Trace trace;
  for (const std::string_view word : split_words(text)) {
    trace.push_back(word == kGapName ? kGap : alphabet.intern(word));
  }
  return trace;
}

Corpus corpus_of(const std::vector<std::string>& traces, std::uint64_t times) {
  Corpus corpus;
  for (const std::string& trace : traces) corpus.add(trace_of(trace, corpus.alphabet), times);
  return corpus;
}

bool accepts(const Model& model, std::string_view trace) {
  Alphabet alphabet = model.alphabet;
  const Trace events = trace_of(trace, alphabet);
  return dfa_over(model, alphabet).accepts(events);
}

Dfa random_dfa(Random& random, std::size_t most_states, std::size_t event_count) {
  Dfa dfa(event_count);
  for (std::size_t more = random.below(most_states); more > 0; --more) dfa.add_state();
  for (const StateId state : dfa.states()) {
    dfa.set_accepting(state, random.chance(0.4));
    for (const EventId event : dfa.events()) {
      if (random.chance(0.7))
        dfa.set_edge(state, event, static_cast<StateId>(random.below(dfa.size())));
    }
  }
  return dfa;
}

Nfa random_nfa(Random& random, std::size_t most_states, std::size_t event_count) {
  Nfa nfa{1 + random.below(most_states), event_count};
  const auto state = [&] { return static_cast<StateId>(random.below(nfa.state_count)); };
  nfa.initial = {state(), state()};
  nfa.accepting = {state(), state()};
  for (std::size_t i = 0; i < nfa.state_count * event_count; ++i) {
    nfa.edges.push_back({state(), static_cast<EventId>(random.below(event_count)), state()});
  }
  return nfa;
}

Rule random_rule(Random& random, std::size_t event_count) {
  const auto some = [&] {
    const double share = random.unit();
    EventSet events = all_events(event_count);
    std::erase_if(events, [&](EventId) { return random.chance(share); });
    return events;
  };
  Rule rule{random.chance(0.3), some(), some(), random.chance(0.3), some()};
  rule.from_start = rule.from_start || rule.after.empty();
  rule.bars_end = rule.bars_end || rule.barred.empty();
  return rule;
}

Trace random_trace(Random& random, std::size_t longest, std::size_t event_count) {
  Trace trace(1 + random.below(longest));
  for (EventId& event : trace) event = static_cast<EventId>(random.below(event_count));
  return trace;
}

Alphabet numbered_alphabet(std::size_t event_count) {
  Alphabet alphabet;
  while (alphabet.size() < event_count) alphabet.intern(fmt::format("e{}", alphabet.size()));
  return alphabet;
}

std::vector<Trace> every_trace(std::size_t event_count, std::size_t longest) {
  std::vector<Trace> traces{{}};
  for (std::size_t i = 0; traces[i].size() < longest; ++i) {
    for (const EventId event : Ids<EventId>(event_count)) {
      Trace longer = traces[i];
      longer.push_back(event);
      traces.push_back(std::move(longer));
    }
  }
  return traces;
}

}  // namespace heddle::testing
