#include "automata/product.h"

#include <algorithm>
#include <functional>

#include "automata/explore.h"
#include "automata/paths.h"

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

}  // namespace

Dfa intersect(const Dfa& a, const Dfa& b, std::size_t max_states) {
  return product(a, b, std::logical_and(), max_states);
}

Dfa subtract(const Dfa& a, const Dfa& b) {
  return product(a, b, [](bool in_a, bool in_b) { return in_a && !in_b; }, Dfa::kMaxStates);
}

std::optional<Trace> find_difference(const Dfa& a, const Dfa& b) {
  return shortest_trace(subtract(a, b));
}

}  // namespace heddle
