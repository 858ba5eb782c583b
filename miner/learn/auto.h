#pragma once

#include "learn/learned.h"
#include "learn/options.h"

namespace heddle {

/// The default miner. Every learner proposes an automaton, local search improves each, and the
/// shortest description wins. That automaton foretells what clients do; to say what is allowed, it
/// then loses the states that only habits tell apart, and gains those that rules have evidence for.
Learned learn_auto(const Corpus& corpus, const MiningOptions& options);

}  // namespace heddle
