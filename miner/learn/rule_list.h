#pragma once

#include "rules/rule.h"
#include "traces/prefix_tree.h"

namespace heddle {

/// A short list of rules that `dfa` keeps, the best supported by `tree` first, none of which
/// follows from the others. Their support is counted in `corpus`.
std::vector<SupportedRule> list_rules(const Dfa& dfa, const PrefixTree& tree, const Corpus& corpus);

}  // namespace heddle
