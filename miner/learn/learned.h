#pragma once

#include "automata/nfa.h"
#include "learn/deviants.h"

namespace heddle {

/// What a miner returns.
struct Learned {
  Dfa dfa{0};
  Deviants deviants;        ///< Traces that it was not learned from.
  std::optional<Dfa> flow;  ///< The clients' control flow, if that is what the traces showed first.
};

}  // namespace heddle
