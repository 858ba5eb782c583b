#include "learn/auto.h"

#include <oneapi/tbb/parallel_for.h>

#include "learn/call_sites.h"
#include "learn/cover.h"
#include "learn/dsm_im/candidates.h"
#include "learn/fresh_draws.h"
#include "learn/merge.h"
#include "learn/rule_learner.h"
#include "learn/search/polish.h"
#include "learn/search/simplify.h"
#include "learn/values/widen.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// Steps of local search for each learner: about a fifth of a second.
constexpr std::uint64_t kSearchBudget = 30'000'000;
/// Local search cannot shrink a larger product of rules within that budget.
constexpr std::size_t kMostSeedStates = 30;
/// The evidence, in nats, for which a rule may split states.
constexpr double kLeastRuleEvidence = 6;
constexpr int kRefiningRounds = 2;
constexpr int kDeviantRounds = 3;

Candidate shortest(std::vector<Candidate> candidates) {
  return *std::min_element(candidates.begin(), candidates.end(),
                           [](const Candidate& a, const Candidate& b) {
                             return a.description_length < b.description_length;
                           });
}

Dfa from_transformer(const Corpus& corpus, const Sample& sample, const MiningOptions& options) {
  std::vector<Candidate> candidates{evaluate(Dfa::universal(sample.tree.event_count), sample)};
  for (const Dfa& dfa : cluster_candidates(corpus, Adjacency(corpus), options)) {
    candidates.push_back(evaluate(dfa, sample));
  }
  return shortest(std::move(candidates)).dfa;
}

Dfa best_of_all_learners(const Corpus& corpus, const Sample& sample, const MiningOptions& options) {
  std::vector<std::function<Dfa()>> learners;
  if (options.memory != nullptr && options.memory->unrefined) {
    learners.emplace_back([&] { return project(*options.memory->unrefined, corpus.alphabet); });
  }
  if (options.use_transformer)
    learners.emplace_back([&] { return from_transformer(corpus, sample, options); });
  learners.emplace_back([&] { return last_event_automaton(sample.tree); });
  learners.emplace_back([&] { return learn_by_merging(sample); });
  learners.emplace_back([&] { return learn_by_rules(sample, kMostSeedStates); });
  learners.emplace_back([&] { return Dfa::universal(sample.tree.event_count); });
  std::vector<Candidate> candidates(learners.size());
  tbb::parallel_for(std::size_t{0}, learners.size(), [&](std::size_t i) {
    candidates[i] = polish(learners[i](), sample, kSearchBudget);
  });
  return shortest(std::move(candidates)).dfa;
}

/// From what clients do to what is allowed.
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
  for (int round = 0; round < kRefiningRounds; ++round) {
    const Refined refined =
        refine_by_rules(dfa, proposed, sample.tree, kLeastRuleEvidence, 2 * dfa.size() + 6);
    if (refined.rules.empty()) break;
    dfa = merge_habit_states(refined.dfa, sample);
  }
  return dfa;
}

}  // namespace

Learned learn_auto(const Corpus& corpus, const MiningOptions& options) {
  Learned learned{Dfa(0), find_strays(corpus)};
  Corpus kept = without(corpus, learned.deviants);
  Sample sample = sample_of(kept, options);
  options.progress("searching for the shortest description");
  Dfa habits = best_of_all_learners(kept, sample, options);
  Sample judge = sample;
  const auto weigh = [&] {
    judge = for_judging(sample, learned.flow);
    if (learned.flow) sample = by_call_site(std::move(sample), *learned.flow);
  };
  if (is_control_flow(habits, kept, sample)) {
    learned.flow = habits;
    weigh();
    habits = best_of_all_learners(kept, sample, {.use_transformer = false});
  }
  learned.dfa = generalize(habits, sample);

  const Deviants strays = learned.deviants;
  for (int round = 0; round < kDeviantRounds; ++round) {
    // Mistakes fill in the absences that keep states apart, so the first look is before
    // generalising. Later ones judge every trace afresh by the cleaner model.
    Deviants found = round == 0 ? find_deviants(cover(habits, corpus), corpus, judge) : Deviants();
    if (found.empty()) found = find_deviants(cover(learned.dfa, corpus), corpus, judge);
    found.insert(strays.begin(), strays.end());
    if (std::ranges::equal(found, learned.deviants,
                           [](auto a, auto b) { return a.first == b.first; }))
      break;
    learned.deviants = std::move(found);
    kept = without(corpus, learned.deviants);
    sample = sample_of(kept, options);
    weigh();
    habits = polish(habits, sample, kSearchBudget).dfa;
    learned.dfa = generalize(habits, sample);
  }
  if (options.memory != nullptr)
    options.memory->unrefined = {.alphabet = corpus.alphabet, .dfa = learned.flow.value_or(habits)};
  if (kept.has_values())
    learned.dfa = widen_by_values(cover(learned.dfa, kept), kept, judge, options.roles);
  return learned;
}

}  // namespace heddle
