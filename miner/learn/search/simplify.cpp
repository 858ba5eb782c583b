#include "learn/search/simplify.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "automata/nfa.h"
#include "learn/completion.h"
#include "learn/search/absence.h"
#include "learn/search/polish.h"

namespace heddle {
namespace {

/// The evidence, in nats, that keeps two states apart.
constexpr double kLeastEvidence = 5;
/// And that which keeps an edge from doing what its event does elsewhere.
constexpr double kLeastEvidenceOfException = 2;
/// A merge may bring absences to light, too. They count for this much against those that it hides.
constexpr double kWeightOfGains = 0.7;
/// States that do mostly different things are different, however seldom they were visited.
constexpr double kLeastOverlap = 0.5;
/// Each change that is tried runs over the whole tree, so only the likeliest are, within a budget.
constexpr std::size_t kMostTried = 128;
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
  merges.resize(std::min(merges.size(), kMostTried));
  return merges;
}

/// Edges that would do what their events do elsewhere: stay, or lead to the usual state.
std::vector<std::vector<Edge>> likely_straightenings(const Counted& current, const Frame& frame) {
  const Dfa& dfa = current.dfa;
  const std::vector<StateId> usual = usual_targets(dfa);
  const auto is_inner = [&](StateId state) {
    return state != kNoState && frame.is_inner(dfa, state);
  };
  std::vector<std::vector<Edge>> changes;
  std::map<std::pair<StateId, StateId>, std::vector<Edge>> parallel;
  dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    if (!is_inner(from) || !is_inner(to) || !frame.is_free(event)) return;
    if (const StateId other = usual[index(event)]; is_inner(other) && other != to)
      changes.push_back({{from, event, other}});
    bool stays_elsewhere = false;
    for (const StateId state : dfa.states())
      stays_elsewhere |= state != to && dfa.next(state, event) == state;
    if (from == to || !stays_elsewhere) return;
    changes.push_back({{from, event, from}});
    parallel[{from, to}].push_back({from, event, from});
  });
  for (auto& [ends, edges] : parallel) {
    if (edges.size() > 1) changes.push_back(std::move(edges));
  }
  // With that many exceptions there is no rule.
  if (changes.size() > kMostTried) changes.clear();
  return changes;
}

/// Makes the proposed change that loses least, for as long as that is below `bound`.
template <class Propose, class Apply, class Loss>
Dfa simplify(const Dfa& dfa, const Sample& sample, double bound, Propose propose, Apply apply,
             Loss loss) {
  const PrefixTree& tree = sample.tree;
  Counted current(fit(dfa, tree), tree);
  std::vector<Dfa> earlier;
  for (std::size_t work = 0; work < kBudget;) {
    earlier.push_back(current.dfa);
    const auto changes = propose(current, sample.frame);
    const auto changed = [&](std::size_t i) {
      return Counted(fit(apply(current.dfa, changes[i]), tree), tree);
    };
    std::vector<double> losses(changes.size());
    tbb::parallel_for(std::size_t{0}, changes.size(), [&](std::size_t i) {
      const Counted simpler = changed(i);
      losses[i] =
          std::ranges::count(earlier, simpler.dfa) > 0 ? bound : loss(current, simpler, changes[i]);
    });
    const auto best = std::min_element(losses.begin(), losses.end());
    if (best == losses.end() || *best >= bound) break;
    work += changes.size() *
            (tree.size() + current.dfa.size() * (current.dfa.size() + tree.symbol_count()));
    current = changed(static_cast<std::size_t>(best - losses.begin()));
  }
  return current.dfa;
}

}  // namespace

Dfa merge_habit_states(const Dfa& dfa, const Sample& sample) {
  return simplify(
      dfa, sample, kLeastEvidence, likely_merges,
      [](const Dfa& before, const Merge& merge) {
        return merge_states(before, merge.kept, merge.absorbed);
      },
      [&](const Counted& before, const Counted& after, const Merge& merge) {
        const double loss = evidence_of_absence(before, after, sample.tree) -
                            kWeightOfGains * evidence_of_absence(after, before, sample.tree);
        // A state that lasts one step is mostly a client's habit, so it needs twice the evidence.
        const auto [unlikeness, a, b] = merge;
        return is_idiom(before.dfa, a, b) || is_idiom(before.dfa, b, a) ? loss / 2 : loss;
      });
}

Dfa straighten_habit_edges(const Dfa& dfa, const Sample& sample) {
  return simplify(
      dfa, sample, kLeastEvidenceOfException, likely_straightenings,
      [](Dfa changed, const std::vector<Edge>& edges) {
        for (const Edge& edge : edges) changed.set_edge(edge.from, edge.event, edge.to);
        return changed;
      },
      [&](const Counted& before, const Counted& after, const std::vector<Edge>&) {
        return evidence_of_absence(before, after, sample.tree) -
               evidence_of_absence(after, before, sample.tree);
      });
}

}  // namespace heddle
