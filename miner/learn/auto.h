#pragma once

#include "learn/learned.h"
#include "learn/options.h"

namespace heddle {

/// The default miner. Learners propose automata, local search improves each, and the shortest
/// description wins. That automaton foretells what clients do, and is then generalised.
Learned learn_auto(const Corpus& corpus, const MiningOptions& options);

}  // namespace heddle
