#pragma once

#include "learn/sample.h"

namespace heddle {

/// From what clients do to what is allowed.
Dfa generalize(Dfa dfa, Sample sample);

/// More search also finds which client is at work, and so copies of the states that no single merge
/// undoes. Those bar little, and states of the protocol much.
bool earns_its_states(const Dfa& later, const Dfa& earlier, const PrefixTree& tree);

}  // namespace heddle
