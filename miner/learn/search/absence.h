#pragma once

#include "learn/counts.h"

namespace heddle {

/// An automaton with its run over a tree.
struct Counted {
  Counted(Dfa automaton, const PrefixTree& tree)
      : dfa(std::move(automaton)),
        states(run_tree(dfa, tree)),
        counts(count_symbols(dfa, tree, states)) {}

  Dfa dfa;
  std::vector<StateId> states;
  Counts counts;
};

/// The evidence, in nats, that what `strict` lacks is forbidden and not just unseen, where `loose`
/// expects it. Both fit the tree.
double evidence_of_absence(const Counted& strict, const Counted& loose, const PrefixTree& tree);

}  // namespace heddle
