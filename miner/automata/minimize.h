#pragma once

#include "automata/dfa.h"

namespace heddle {

/// The smallest automaton of the same language, with states numbered breadth first, so that equal
/// languages give equal values. Hopcroft's refinement: O(m log n) for m edges and n states.
Dfa minimize(const Dfa& dfa);

/// The states that can be reached, numbered breadth first.
Dfa reachable_part(const Dfa& dfa);

/// For each state, whether an accepting state can be reached from it.
std::vector<bool> can_finish(const Dfa& dfa);

/// Makes every state accepting from which no accepting state can be reached. Where traces were cut
/// short, that keeps their edges from being trimmed away.
Dfa let_finish(Dfa dfa);

}  // namespace heddle
