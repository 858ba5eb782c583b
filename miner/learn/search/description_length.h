#pragma once

#include "learn/frame.h"

namespace heddle {

/// The nats that it takes to send an automaton and then the traces by it. It needs no reference.
///
/// Only edges with a count belong to the automaton. It is cheap to send where it is regular, as
/// real protocols are: where an event is allowed in most states or in few, and where it always
/// stays put or always leads to one state. The traces are cheap where states foretell their
/// symbols; each state's rates are integrated out under a Dirichlet prior.
class DescriptionLength {
 public:
  explicit DescriptionLength(const Frame& frame) : frame_(frame) {}

  /// It keeps the terms of its last call, so automata that differ little are quick to compare.
  double operator()(const Dfa& dfa, const Counts& counts);

 private:
  double row_cost(StateId state, const Counts& counts);
  double column_cost(const Dfa& dfa, const Counts& counts, EventId symbol, std::size_t states);

  const Frame& frame_;
  std::vector<StateId> inner_;
  Counts known_counts_;
  Table<double> known_terms_;
  std::vector<int> arrivals_;
};

/// A count below this is what subtraction has left of zero.
inline constexpr double kNoCount = 1e-4;

}  // namespace heddle
