#pragma once

#include "automata/dfa.h"

namespace heddle {

/// Shares between 0 and 1.
struct Accuracy {
  double precision = 0;
  double recall = 0;

  double f() const {
    return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
  }
};

/// Lo and Khoo's sampled measure, computed exactly on the minimal automata. A walk picks uniformly
/// among a state's edges and, where it may, stopping. Precision is the chance that `reference`
/// accepts a walk of `mined`, and recall the reverse. A walk is cut after 100 events, and then
/// counts if the other automaton could still finish it.
Accuracy compare(const Dfa& mined, const Dfa& reference);

}  // namespace heddle
