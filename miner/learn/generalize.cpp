#include "learn/generalize.h"

#include "learn/rule_learner.h"
#include "learn/search/absence.h"
#include "learn/search/polish.h"
#include "learn/search/simplify.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// The evidence, in nats, for which a rule may split states. Among many events some set is always
/// absent by chance, so there it is more.
constexpr double kLeastRuleEvidence = 6;
constexpr double kLeastRuleEvidencePerEvent = 0.3;
constexpr int kRefiningRounds = 2;

}  // namespace

Dfa generalize(Dfa dfa, Sample sample) {
  if (const EventSet idioms = find_idiom_events(dfa, count_symbols(dfa, sample.tree));
      !idioms.empty()) {
    sample.frame.observers = union_of(sample.frame.observers, idioms);
    dfa = polish(dfa, sample, kSearchBudget).dfa;
  }
  dfa = merge_habit_states(dfa, sample);

  std::vector<Rule> proposed = propose_rules(sample.tree);
  std::erase_if(proposed, [&](const Rule& rule) {
    return std::ranges::any_of(union_of(rule.after, rule.until), [&](EventId event) {
      return contains(sample.frame.observers, event);
    });
  });
  const double least_evidence = std::max(
      kLeastRuleEvidence, kLeastRuleEvidencePerEvent * static_cast<double>(dfa.event_count()));
  for (int round = 0; round < kRefiningRounds; ++round) {
    const Refined refined =
        refine_by_rules(dfa, proposed, sample.tree, least_evidence, 2 * dfa.size() + 6);
    if (refined.rules.empty()) break;
    dfa = merge_habit_states(refined.dfa, sample);
  }
  const Dfa straight = straighten_habit_edges(dfa, sample);
  return straight == dfa ? dfa : merge_habit_states(straight, sample);
}

bool earns_its_states(const Dfa& later, const Dfa& earlier, const PrefixTree& tree) {
  constexpr double kLeastEvidencePerState = 20;
  if (later.size() <= earlier.size()) return true;
  const Counted larger(fit(later, tree), tree);
  const Counted smaller(fit(earlier, tree), tree);
  return evidence_of_absence(larger, smaller, tree) - evidence_of_absence(smaller, larger, tree) >=
         kLeastEvidencePerState * static_cast<double>(later.size() - earlier.size());
}

}  // namespace heddle
