#include "automata/paths.h"

#include <algorithm>

namespace heddle {

ShortestPaths::ShortestPaths(const Dfa& dfa, StateId from) : order{from}, last_edge(dfa.size()) {
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const EventId event : dfa.events()) {
      const StateId to = dfa.next(order[i], event);
      if (to == kNoState || to == from || last_edge[index(to)]) continue;
      last_edge[index(to)] = {order[i], event, to};
      order.push_back(to);
    }
  }
}

Trace ShortestPaths::to(StateId state) const {
  Trace trace;
  for (; last_edge[index(state)]; state = last_edge[index(state)]->from)
    trace.push_back(last_edge[index(state)]->event);
  std::reverse(trace.begin(), trace.end());
  return trace;
}

std::optional<Trace> shortest_trace(const Dfa& dfa, StateId from) {
  const ShortestPaths paths(dfa, from);
  for (const StateId state : paths.order) {
    if (dfa.accepting(state)) return paths.to(state);
  }
  return std::nullopt;
}

}  // namespace heddle
