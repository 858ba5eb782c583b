#include "learn/search/absence.h"

#include <algorithm>
#include <cmath>

namespace heddle {
namespace {

/// Among many missing edges, some look significant by chance. Each pays this many nats.
constexpr double kCostOfLooking = 0.5;

/// For each state of `strict`, how often each symbol is due at the rates of `loose`.
Counts expect(const Counted& strict, const Counted& loose, const PrefixTree& tree) {
  std::vector<double> together(strict.dfa.size() * loose.dfa.size());
  const auto both = [&](StateId state, StateId other) -> double& {
    return together[index(state) * loose.dfa.size() + index(other)];
  };
  for (const PrefixTree::Node& node : std::span(tree.nodes).subspan(1)) {
    both(strict.states[node.parent], loose.states[node.parent]) += node.weight;
  }
  Counts expected(strict.dfa.size(), tree.event_count);
  for (const StateId other : loose.dfa.states()) {
    const double sum = total(loose.counts.row(other));
    for (const StateId state : strict.dfa.states()) {
      const double visits = both(state, other);
      if (visits <= 0) continue;
      for (const EventId symbol : expected.symbols()) {
        const double count = loose.counts(other, symbol);
        // Its rate where it can occur, but no more than an even share against the rest.
        expected(state, symbol) +=
            visits * std::min(count / std::max(sum - visits, count + 1e-9), 0.5);
      }
    }
  }
  return expected;
}

/// The shape of the gamma distribution by which a state's rates stray from those expected. Where
/// the symbols that it has keep to their rates, one that it lacks says more.
double steadiness_of(std::span<const double> counts, std::span<const double> expected) {
  constexpr double kUsual = 3;
  constexpr double kWeightOfUsual = 4;
  constexpr double kLeast = 2;
  constexpr double kMost = 10;
  double kept = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) kept += counts[i] > 0 ? expected[i] : 0;
  const double visits = total(counts);
  double spread = 0;
  double weights = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] <= 0 || expected[i] <= 0) continue;
    const double due = expected[i] * visits / kept;
    const double noise = 1 / (due + 0.5);
    const double weight = 1 / (noise + 0.3);
    spread += weight * (std::pow(std::log((counts[i] + 0.5) / (due + 0.5)), 2) - noise);
    weights += weight;
  }
  return std::clamp((weights + kWeightOfUsual) / (std::max(spread, 0.0) + kWeightOfUsual / kUsual),
                    kLeast, kMost);
}

}  // namespace

double evidence_of_absence(const Counted& strict, const Counted& loose, const PrefixTree& tree) {
  const Counts expected = expect(strict, loose, tree);
  double evidence = 0;
  for (const StateId state : strict.dfa.states()) {
    const double steadiness = steadiness_of(strict.counts.row(state), expected.row(state));
    for (const EventId symbol : expected.symbols()) {
      if (strict.counts(state, symbol) > 0) continue;
      evidence += std::max(
          0.0, steadiness * std::log1p(expected(state, symbol) / steadiness) - kCostOfLooking);
    }
  }
  return evidence;
}

}  // namespace heddle
