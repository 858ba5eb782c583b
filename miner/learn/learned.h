#pragma once

#include "automata/nfa.h"
#include "learn/deviants.h"

namespace heddle {

/// What a miner returns.
struct Learned {
  Dfa dfa{0};
  Deviants deviants;  ///< Traces that it was not learned from.
};

}  // namespace heddle
