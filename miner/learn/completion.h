#pragma once

#include "automata/dfa.h"

namespace heddle {

/// For each event, the state that most of its edges lead to, or `kNoState` if most are self-loops.
std::vector<StateId> usual_targets(const Dfa& dfa);

/// Fills each missing edge with what its event usually does, so that every trace has a path.
Dfa complete(Dfa dfa);

}  // namespace heddle
