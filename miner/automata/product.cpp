#include "automata/product.h"

#include <algorithm>
#include <functional>

#include "automata/explore.h"
#include "automata/nfa.h"

namespace heddle {
namespace {

using Pair = std::pair<StateId, StateId>;

/// `combine` decides acceptance from the operands' verdicts. A side that has fallen off is kept
/// as `kNoState` for as long as the other could still make the product accept.
template <class Combine>
Dfa product(const Dfa& a, const Dfa& b, Combine combine, std::size_t max_states) {
  const auto accepting = [](const Dfa& dfa, StateId state) {
    return state != kNoState && dfa.accepting(state);
  };
  const auto next = [](const Dfa& dfa, StateId state, EventId event) {
    return state == kNoState ? kNoState : dfa.next(state, event);
  };
  return explore(
      a.event_count(), Pair{kStart, kStart},
      [&](Pair at) { return combine(accepting(a, at.first), accepting(b, at.second)); },
      [&](Pair at, EventId event) -> std::optional<Pair> {
        const Pair to{next(a, at.first, event), next(b, at.second, event)};
        const bool in_a = to.first != kNoState;
        const bool in_b = to.second != kNoState;
        if (combine(in_a, in_b) || combine(in_a, false)) return to;
        return std::nullopt;
      },
      max_states);
}

/// A breadth-first spanning tree.
struct ShortestPaths {
  explicit ShortestPaths(const Dfa& dfa) : last_edge(dfa.size(), {kNoState, {}, kNoState}) {
    order.push_back(kStart);
    for (std::size_t i = 0; i < order.size(); ++i) {
      for (const EventId event : dfa.events()) {
        const StateId to = dfa.next(order[i], event);
        if (to == kNoState || to == kStart || last_edge[index(to)].to == to) continue;
        last_edge[index(to)] = {order[i], event, to};
        order.push_back(to);
      }
    }
  }

  Trace to(StateId state) const {
    Trace trace;
    for (; state != kStart; state = last_edge[index(state)].from) {
      trace.push_back(last_edge[index(state)].event);
    }
    std::reverse(trace.begin(), trace.end());
    return trace;
  }

  std::vector<StateId> order;
  std::vector<Edge> last_edge;
};

}  // namespace

Dfa intersect(const Dfa& a, const Dfa& b, std::size_t max_states) {
  return product(a, b, std::logical_and(), max_states);
}

Dfa unite(const Dfa& a, const Dfa& b) { return product(a, b, std::logical_or(), Dfa::kMaxStates); }

Dfa subtract(const Dfa& a, const Dfa& b) {
  return product(a, b, [](bool in_a, bool in_b) { return in_a && !in_b; }, Dfa::kMaxStates);
}

std::optional<Trace> find_difference(const Dfa& a, const Dfa& b) {
  const Dfa difference = subtract(a, b);
  const ShortestPaths paths(difference);
  for (const StateId state : paths.order) {
    if (difference.accepting(state)) return paths.to(state);
  }
  return std::nullopt;
}

std::vector<std::optional<EventId>> entering_events(const Dfa& dfa) {
  std::vector<std::optional<EventId>> events(dfa.size());
  const ShortestPaths paths(dfa);
  for (const Edge& edge : paths.last_edge) {
    if (edge.to != kNoState) events[index(edge.to)] = edge.event;
  }
  return events;
}

}  // namespace heddle
