#include "learn/search/simplify.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "learn/search/absence.h"
#include "learn/search/polish.h"

namespace heddle {
namespace {

/// The evidence, in nats, that keeps two states apart.
constexpr double kLeastEvidence = 5;
/// A merge may bring absences to light, too. They count for this much against those that it hides.
constexpr double kWeightOfGains = 0.7;
/// States that do mostly different things are different, however seldom they were visited.
constexpr double kLeastOverlap = 0.5;
/// Each merge that is tried runs over the whole tree, so only the likeliest are, within a budget.
constexpr std::size_t kMostMergesTried = 128;
constexpr std::size_t kBudget = 200'000'000;

struct Merge {
  double unlikeness;
  StateId absorbed;
  StateId kept;
  auto operator<=>(const Merge&) const = default;
};

/// The share of a state's visits that take a symbol which `other` has too.
double overlap(const Counts& counts, StateId state, StateId other) {
  double shared = 0;
  for (const EventId symbol : counts.symbols())
    shared += counts(other, symbol) > 0 ? counts(state, symbol) : 0;
  return shared / std::max(total(counts.row(state)), 1e-9);
}

std::vector<Merge> likely_merges(const Counted& current, const Frame& frame) {
  std::vector<StateId> inner;
  for (const StateId state : current.dfa.states()) {
    if (frame.is_inner(current.dfa, state)) inner.push_back(state);
  }
  std::vector<Merge> merges;
  for (const StateId absorbed : inner) {
    for (const StateId kept : inner) {
      if (kept == absorbed || absorbed == kStart) continue;
      const double there = overlap(current.counts, kept, absorbed);
      const double back = overlap(current.counts, absorbed, kept);
      if (std::max(there, back) >= kLeastOverlap) merges.push_back({-there - back, absorbed, kept});
    }
  }
  std::sort(merges.begin(), merges.end());
  merges.resize(std::min(merges.size(), kMostMergesTried));
  return merges;
}

}  // namespace

Dfa merge_habit_states(const Dfa& dfa, const Sample& sample) {
  const PrefixTree& tree = sample.tree;
  Counted current(fit(dfa, tree), tree);
  for (std::size_t work = 0; work < kBudget;) {
    const std::vector<Merge> merges = likely_merges(current, sample.frame);
    const auto merged = [&](const Merge& merge) {
      return Counted(fit(merge_states(current.dfa, merge.kept, merge.absorbed), tree), tree);
    };
    std::vector<double> losses(merges.size());
    tbb::parallel_for(std::size_t{0}, merges.size(), [&](std::size_t i) {
      const Counted simpler = merged(merges[i]);
      losses[i] = evidence_of_absence(current, simpler, tree) -
                  kWeightOfGains * evidence_of_absence(simpler, current, tree);
      // A state that lasts one step is mostly a client's habit, so it needs twice the evidence.
      const auto [unlikeness, a, b] = merges[i];
      if (is_idiom(current.dfa, a, b) || is_idiom(current.dfa, b, a)) losses[i] /= 2;
    });
    const auto best = std::min_element(losses.begin(), losses.end());
    if (best == losses.end() || *best >= kLeastEvidence) break;
    work += merges.size() *
            (tree.size() + current.dfa.size() * (current.dfa.size() + tree.symbol_count()));
    current = merged(merges[static_cast<std::size_t>(best - losses.begin())]);
  }
  return current.dfa;
}

}  // namespace heddle
