#pragma once

#include <vector>

#include "automata/dfa.h"

namespace heddle {

struct Edge {
  StateId from;
  EventId event;
  StateId to;

  auto operator<=>(const Edge&) const = default;
};

/// A nondeterministic automaton. Its lists may repeat an entry.
struct Nfa {
  std::size_t state_count = 0;
  std::size_t event_count = 0;
  std::vector<StateId> initial;
  std::vector<StateId> accepting;
  std::vector<Edge> edges;
};

Nfa to_nfa(const Dfa& dfa);
/// Accepts each trace backwards.
Nfa reversed(Nfa nfa);

/// The subset construction. Exponential at worst: throws `TooManyStates` past `max_states`.
Dfa determinize(const Nfa& nfa, std::size_t max_states = Dfa::kMaxStates);

}  // namespace heddle
