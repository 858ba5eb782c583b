#include "learn/completion.h"

#include <algorithm>

namespace heddle {

std::vector<StateId> usual_targets(const Dfa& dfa) {
  std::vector<StateId> targets(dfa.event_count(), kNoState);
  std::vector<std::size_t> votes(dfa.size());
  for (const EventId event : dfa.events()) {
    std::fill(votes.begin(), votes.end(), 0);
    std::size_t loops = 0;
    for (const StateId from : dfa.states()) {
      const StateId to = dfa.next(from, event);
      if (to != kNoState) ++votes[index(to)];
      if (to == from) ++loops;
    }
    const auto most = std::max_element(votes.begin(), votes.end());
    if (*most > loops) targets[index(event)] = static_cast<StateId>(most - votes.begin());
  }
  return targets;
}

Dfa complete(Dfa dfa) {
  const std::vector<StateId> usual = usual_targets(dfa);
  for (const StateId state : dfa.states()) {
    for (const EventId event : dfa.events()) {
      const StateId to = usual[index(event)];
      if (!dfa.allows(state, event)) dfa.set_edge(state, event, to != kNoState ? to : state);
    }
  }
  return dfa;
}

}  // namespace heddle
