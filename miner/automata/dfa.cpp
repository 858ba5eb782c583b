#include "automata/dfa.h"

#include <algorithm>

namespace heddle {

Dfa Dfa::universal(std::size_t event_count) {
  Dfa dfa(event_count);
  dfa.set_accepting(kStart);
  for (const EventId event : dfa.events()) dfa.set_edge(kStart, event, kStart);
  return dfa;
}

StateId Dfa::add_state(bool accepting) {
  if (size() >= kMaxStates || next_.size() + event_count_ > kMaxCells) throw TooManyStates(size());
  next_.resize(next_.size() + event_count_, kNoState);
  accepting_.push_back(static_cast<std::uint8_t>(accepting));
  return static_cast<StateId>(size() - 1);
}

std::size_t Dfa::edge_count() const {
  return next_.size() - static_cast<std::size_t>(std::count(next_.begin(), next_.end(), kNoState));
}

std::vector<EventId> Dfa::allowed(StateId state) const {
  std::vector<EventId> result;
  for (const EventId event : events()) {
    if (allows(state, event)) result.push_back(event);
  }
  return result;
}

StateId Dfa::run(TraceView trace, StateId from) const {
  for (const EventId event : trace) {
    from = next(from, event);
    if (from == kNoState) break;
  }
  return from;
}

bool Dfa::accepts(TraceView trace) const {
  const StateId last = run(trace);
  return last != kNoState && accepting(last);
}

}  // namespace heddle
