#pragma once

// The miners of Krka, Brun and Medvidovic, which need the object's values. Each throws
// `TooManyStates` where the values tell too many states apart.

#include "automata/nfa.h"
#include "rules/contracts.h"

namespace heddle {

/// CONTRACTOR++: a state is a set of events whose preconditions hold together, and Z3 says which
/// edges the contracts permit. `described` gets a line for each state.
Nfa learn_contractor(const Corpus& corpus, const Contracts& contracts,
                     std::vector<std::string>& described);

/// TEMI: a state is a truth for each clause of the preconditions. The edges that traces take are
/// required, and those that the contracts permit besides are kept only by the optimist.
Nfa learn_temi(const Corpus& corpus, const Contracts& contracts, bool optimistic);

/// SEKT: k-tails that merges only prefixes after which the same clauses hold.
Nfa learn_sekt(const Corpus& corpus, const Contracts& contracts, std::size_t k);

}  // namespace heddle
