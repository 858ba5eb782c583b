#include "learn/rule_list.h"

#include "learn/rule_learner.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// No list could explain a larger automaton, or more rules than this be read.
constexpr std::size_t kMostStates = 400;
constexpr std::size_t kMostRules = 30;
constexpr double kLeastEvidence = 1;

bool follows_from_others(std::span<const Rule> rules, std::size_t position,
                         std::size_t event_count) {
  try {
    Dfa others = Dfa::universal(event_count);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (i != position) others = enforce(others, rules[i], 4 * kMostStates);
    }
    return satisfies(others, rules[position]);
  } catch (const TooManyStates&) {
    return false;
  }
}

}  // namespace

std::vector<SupportedRule> list_rules(const Dfa& dfa, const PrefixTree& tree,
                                      const Corpus& corpus) {
  if (dfa.size() > kMostStates) return {};
  std::vector<Rule> rules = refine_by_rules(Dfa::universal(dfa.event_count()), propose_rules(dfa),
                                            tree, kLeastEvidence, kMostStates, kMostRules)
                                .rules;
  for (std::size_t i = rules.size(); i-- > 0;) {
    if (follows_from_others(rules, i, dfa.event_count()))
      rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return measure_support(join_alike(rules), corpus);
}

}  // namespace heddle
