#pragma once

#include <map>

#include "model/model.h"

namespace heddle {

/// The events of the edges between two states.
using Arrows = std::map<std::pair<StateId, StateId>, EventSet>;

inline Arrows fold_edges(const Dfa& dfa) {
  Arrows arrows;
  dfa.for_each_edge(
      [&](StateId from, EventId event, StateId to) { arrows[{from, to}].push_back(event); });
  return arrows;
}

/// Marks on the states where an object may end then say nothing.
inline bool may_end_anywhere(const Dfa& dfa) {
  for (const StateId state : dfa.states()) {
    if (!dfa.accepting(state)) return false;
  }
  return true;
}

}  // namespace heddle
