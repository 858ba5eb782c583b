#include "learn/auto.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include "automata/accuracy.h"
#include "automata/minimize.h"
#include "learn/call_sites.h"
#include "learn/cover.h"
#include "learn/dsm_im/candidates.h"
#include "learn/fresh_draws.h"
#include "learn/generalize.h"
#include "learn/merge.h"
#include "learn/rule_learner.h"
#include "learn/search/polish.h"
#include "learn/values/widen.h"

namespace heddle {
namespace {

constexpr std::uint64_t kLongSearchBudget = 24 * kSearchBudget;
/// Local search cannot shrink a larger product of rules within that budget.
constexpr std::size_t kMostSeedStates = 30;
/// Two models with a higher F against each other differ in a few rare edges.
constexpr double kLeastAgreement = 0.9;
constexpr int kDeviantRounds = 3;
constexpr double kRepeatPower = 1.5;
/// In a state that stands for one client, what that client dislikes is rare but done again.
constexpr double kRepeatPowerInHabits = 2.5;

Candidate take_shortest(std::vector<Candidate>& candidates) {
  const auto at = std::ranges::min_element(candidates, {}, &Candidate::description_length);
  Candidate shortest = std::move(*at);
  candidates.erase(at);
  return shortest;
}

Candidate from_transformer(const Corpus& corpus, const Sample& sample,
                           const MiningOptions& options) {
  std::vector<Candidate> candidates{evaluate(Dfa::universal(sample.tree.event_count), sample)};
  for (const Dfa& dfa : cluster_candidates(corpus, Adjacency(corpus), options)) {
    candidates.push_back(evaluate(dfa, sample));
  }
  return polish(take_shortest(candidates).dfa, sample, kSearchBudget);
}

struct Leaders {
  Candidate first;
  Candidate second;
};

Leaders from_quick_learners(const Sample& sample, const std::optional<Dfa>& earlier) {
  std::vector<std::function<Dfa()>> learners;
  if (earlier) learners.emplace_back([&] { return *earlier; });
  learners.emplace_back([&] { return last_event_automaton(sample.tree); });
  learners.emplace_back([&] { return learn_by_merging(sample); });
  // Where the last event says little, what the state decides passes for a shared prefix's doing.
  learners.emplace_back([&] { return learn_by_merging(undiscounted(sample)); });
  learners.emplace_back([&] { return learn_by_rules(sample, kMostSeedStates); });
  learners.emplace_back([&] { return Dfa::universal(sample.tree.event_count); });
  std::vector<Candidate> candidates(learners.size());
  tbb::parallel_for(std::size_t{0}, learners.size(), [&](std::size_t i) {
    candidates[i] = polish(learners[i](), sample, kSearchBudget);
  });
  return {take_shortest(candidates), take_shortest(candidates)};
}

struct Choice {
  Dfa habits;
  Dfa allowed;
};

/// The Transformer takes ten times as long as the quick learners, and where their two best agree
/// neither it nor more search has anything to add. A daemon searches on in each round, and has the
/// time to keep the Transformer trained.
Choice choose(const Leaders& leaders, const Corpus& corpus, const Sample& sample,
              const MiningOptions& options) {
  const bool is_online = options.memory != nullptr;
  // Generalising a far worse automaton would take long, and settle nothing.
  const bool is_far_ahead =
      leaders.second.description_length > 1.1 * leaders.first.description_length;
  Choice choice{leaders.first.dfa, Dfa(0)};
  std::optional<Dfa> other;
  tbb::parallel_invoke([&] { choice.allowed = generalize(choice.habits, sample); },
                       [&] {
                         if (!is_online && !is_far_ahead && leaders.second.dfa != choice.habits)
                           other = minimize(generalize(leaders.second.dfa, sample));
                       });
  const Dfa own = minimize(choice.allowed);
  const bool is_in_doubt = !is_online && (is_far_ahead || (other && *other != own));
  const bool is_in_deep_doubt =
      is_in_doubt && (!other || compare(*other, own).f() < kLeastAgreement);
  std::vector<Candidate> candidates(2, leaders.first);
  tbb::parallel_invoke(
      [&] {
        if (options.use_transformer && (is_in_deep_doubt || is_online))
          candidates[1] = from_transformer(corpus, sample, options);
      },
      [&] {
        if (is_in_doubt) candidates[0] = polish(choice.habits, sample, kLongSearchBudget);
      });
  const Dfa best = take_shortest(candidates).dfa;
  if (best == choice.habits) return choice;
  const Dfa allowed = generalize(best, sample);
  return earns_its_states(allowed, choice.allowed, sample.tree) ? Choice{best, allowed} : choice;
}

}  // namespace

Learned learn_auto(const Corpus& corpus, const MiningOptions& options) {
  Learned learned{Dfa(0), find_strays(corpus)};
  Corpus kept = without(corpus, learned.deviants);
  Sample sample = sample_of(kept, options);
  options.progress("searching for the shortest description");
  std::optional<Dfa> earlier;
  if (options.memory != nullptr && options.memory->unrefined)
    earlier = project(*options.memory->unrefined, corpus.alphabet);
  Leaders leaders = from_quick_learners(sample, earlier);
  Sample judge = sample;
  const auto weigh = [&] {
    judge = for_judging(sample, learned.flow);
    if (learned.flow) sample = by_call_site(std::move(sample), *learned.flow);
  };
  if (is_control_flow(leaders.first.dfa, kept, sample)) {
    learned.flow = leaders.first.dfa;
    weigh();
    leaders = from_quick_learners(sample, std::nullopt);
  }
  // A Transformer would learn the control flow best of all.
  auto [habits, allowed] = choose(leaders, kept, sample,
                                  learned.flow ? MiningOptions{.use_transformer = false} : options);
  learned.dfa = std::move(allowed);

  const Deviants strays = learned.deviants;
  for (int round = 0; round < kDeviantRounds; ++round) {
    // Mistakes fill in the absences that keep states apart, so the first look is before
    // generalising. Later ones judge every trace afresh by the cleaner model.
    Deviants found = round == 0
                         ? find_deviants(cover(habits, corpus), corpus, judge, kRepeatPowerInHabits)
                         : Deviants();
    if (found.empty())
      found = find_deviants(cover(learned.dfa, corpus), corpus, judge, kRepeatPower);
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
