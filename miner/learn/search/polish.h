#pragma once

#include "learn/sample.h"

namespace heddle {

/// Steps of local search from one start: about a tenth of a second.
inline constexpr std::uint64_t kSearchBudget = 15'000'000;

struct Candidate {
  Dfa dfa{0};  ///< Just the edges and ends that the tree uses.
  double description_length = 0;
};

Candidate evaluate(const Dfa& dfa, const Sample& sample);

/// `dfa` with `absorbed` replaced by `kept`, which takes over the edges that it lacks.
Dfa merge_states(Dfa dfa, StateId kept, StateId absorbed);

/// Local search for a shorter description: it redirects edges, and merges and splits
/// states. It stops at a local optimum, or after about `budget` steps of work.
Candidate polish(const Dfa& dfa, const Sample& sample, std::uint64_t budget);

}  // namespace heddle
