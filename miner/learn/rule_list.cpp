#include "learn/rule_list.h"

#include "automata/product.h"
#include "learn/rule_learner.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// No list could explain a larger automaton, or more rules than this be read.
constexpr std::size_t kMostStates = 400;
constexpr std::size_t kMostRules = 30;
constexpr double kLeastEvidence = 1;

/// The rule without the triggers that it and the others make needless; nothing if they imply it.
std::optional<Rule> shorten(std::span<const Rule> rules, std::size_t position,
                            std::size_t event_count) {
  Rule rule = rules[position];
  try {
    Dfa others = Dfa::universal(event_count);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (i != position) others = enforce(others, rules[i], 4 * kMostStates);
    }
    if (satisfies(others, rule)) return std::nullopt;
    // "After anything" is short as it is.
    if (rule.after.size() == event_count) return rule;
    const auto try_instead = [&](const Rule& shorter) {
      if ((shorter.from_start || !shorter.after.empty()) &&
          satisfies(intersect(others, to_dfa(shorter, event_count)), rules[position]))
        rule = shorter;
    };
    for (std::size_t i = rule.after.size(); i-- > 0;) {
      Rule shorter = rule;
      shorter.after.erase(shorter.after.begin() + static_cast<std::ptrdiff_t>(i));
      try_instead(shorter);
    }
    Rule shorter = rule;
    shorter.from_start = false;
    try_instead(shorter);
    return rule;
  } catch (const TooManyStates&) {
    return rule;
  }
}

}  // namespace

std::vector<SupportedRule> list_rules(const Dfa& dfa, const PrefixTree& tree,
                                      const Corpus& corpus) {
  if (dfa.size() > kMostStates) return {};
  std::vector<Rule> rules = refine_by_rules(Dfa::universal(dfa.event_count()), propose_rules(dfa),
                                            tree, kLeastEvidence, kMostStates, kMostRules)
                                .rules;
  rules = join_alike(rules);
  for (std::size_t i = rules.size(); i-- > 0;) {
    if (const std::optional<Rule> shorter = shorten(rules, i, dfa.event_count())) {
      rules[i] = *shorter;
    } else {
      rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return measure_support(rules, corpus);
}

}  // namespace heddle
