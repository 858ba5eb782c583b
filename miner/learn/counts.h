#pragma once

// An automaton's run over a prefix tree.

#include "automata/dfa.h"
#include "core/table.h"
#include "traces/prefix_tree.h"

namespace heddle {

/// For each state, the weight of each symbol that is taken from it.
using Counts = Table<double>;

/// For each node, the state after its prefix; `kNoState` where `dfa` has no edge, and after ends.
std::vector<StateId> run_tree(const Dfa& dfa, const PrefixTree& tree);

Counts count_symbols(const Dfa& dfa, const PrefixTree& tree);
Counts count_symbols(const Dfa& dfa, const PrefixTree& tree, std::span<const StateId> states);

/// Counts objects, over the first piece of each trace.
Counts count_symbols(const Dfa& dfa, const Corpus& corpus);

/// Makes `dfa` fit the tree: adds the edges that the tree needs, and drops those that it does not.
Dfa fit(const Dfa& dfa, const PrefixTree& tree);

double total(std::span<const double> row);

/// For each state and symbol, how often the symbol would occur there if it were allowed: at its
/// rate in the other states that have it, but at no more than an even share.
Counts expected_counts(const Counts& counts);

}  // namespace heddle
