#pragma once

#include <optional>

#include "automata/nfa.h"

namespace heddle {

/// A breadth-first spanning tree.
struct ShortestPaths {
  explicit ShortestPaths(const Dfa& dfa, StateId from = kStart);

  /// The first shortest trace that leads to `state`, which can be reached.
  Trace to(StateId state) const;

  std::vector<StateId> order;
  std::vector<std::optional<Edge>> last_edge;
};

/// That leads from `from` to an accepting state.
std::optional<Trace> shortest_trace(const Dfa& dfa, StateId from = kStart);

}  // namespace heddle
