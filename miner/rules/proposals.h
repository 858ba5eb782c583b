#pragma once

#include "rules/rule.h"
#include "traces/prefix_tree.h"

namespace heddle {

/// For each event a, or the start, and each event b, or the end: "after a, no b until one of R",
/// with R a smallest set, found greedily, for which every trace of the tree keeps the rule. Rules
/// that differ only in b are joined.
std::vector<Rule> propose_rules(const PrefixTree& tree);

/// The same for the traces of a minimal automaton, with rules that differ only in a joined too.
std::vector<Rule> propose_rules(const Dfa& dfa);

}  // namespace heddle
