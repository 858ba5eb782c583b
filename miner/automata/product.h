#pragma once

#include <optional>

#include "automata/dfa.h"

namespace heddle {

// Both operands must have the same events. Each operation visits at most |a| * |b| pairs of states
// and throws `TooManyStates` past its limit.

/// Accepts what both accept.
Dfa intersect(const Dfa& a, const Dfa& b, std::size_t max_states = Dfa::kMaxStates);

/// Accepts what `a` accepts and `b` does not.
Dfa subtract(const Dfa& a, const Dfa& b);

/// A shortest trace that `a` accepts and `b` does not, if there is one.
std::optional<Trace> find_difference(const Dfa& a, const Dfa& b);

}  // namespace heddle
