#pragma once

#include "learn/sample.h"
#include "rules/rule.h"

namespace heddle {

struct Refined {
  Dfa dfa;
  std::vector<Rule> rules;  ///< Those that were enforced, strongest first.
};

/// Enforces on `dfa`, one by one, the proposed rule that adds most evidence: the number of barred
/// symbols that the automaton so far expects where the rule is in force. It stops when that is
/// below `least_evidence`, so no chosen rule follows from those before it.
Refined refine_by_rules(Dfa dfa, std::span<const Rule> proposed, const PrefixTree& tree,
                        double least_evidence, std::size_t most_states,
                        std::size_t most_rules = 100);

/// The product of the rules "after a, no b until one of R" that have evidence.
Dfa learn_by_rules(const Sample& sample, std::size_t most_states = 500);

}  // namespace heddle
