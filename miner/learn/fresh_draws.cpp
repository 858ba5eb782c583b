#include "learn/fresh_draws.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>

#include "learn/log_gamma.h"

namespace heddle {

FreshDraws::FreshDraws(const PrefixTree& tree, std::span<const std::uint32_t> contexts)
    : totals_(tree.size()), choice_of_node_(tree.size()) {
  const Dfa dfa = last_event_automaton(tree);
  const std::vector<StateId> states = run_tree(dfa, tree);
  Counts rates = count_symbols(dfa, tree, states);
  for (const StateId state : rates.states()) {
    const double sum = total(rates.row(state));
    for (double& rate : rates.row(state)) rate /= std::max(sum, 1.0);
  }
  absl::flat_hash_map<std::pair<std::uint32_t, EventId>, std::uint32_t> numbers;
  for (std::size_t i = 1; i < tree.size(); ++i) {
    const PrefixTree::Node& node = tree.nodes[i];
    const auto [entry, is_new] =
        numbers.try_emplace({contexts[node.parent], node.symbol}, choices_.size());
    if (is_new) choices_.push_back({0, rates(states[node.parent], node.symbol)});
    choice_of_node_[i] = entry->second;
    choices_[entry->second].weight += node.weight;
    totals_[contexts[node.parent]] += node.weight;
  }
}

double FreshDraws::fit_concentration(std::span<const double> candidates) const {
  // The first draw of each is left out, so that the many lone ones cost no time.
  const auto log_rising = [](double x, double n) {
    return n > 1 ? log_gamma(x + n) - log_gamma(x + 1) : 0;
  };
  const auto contexts = std::ranges::count_if(totals_, [](double sum) { return sum > 0; });
  const auto branches = static_cast<double>(std::ssize(choices_) - contexts);
  std::pair<double, double> best{-HUGE_VAL, 1};
  for (const double concentration : candidates) {
    double likelihood = branches * std::log(concentration);
    for (const double sum : totals_) likelihood -= log_rising(concentration, sum);
    for (const auto [weight, rate] : choices_)
      likelihood += log_rising(concentration * rate, weight);
    best = std::max(best, {likelihood, concentration});
  }
  return best.second;
}

double FreshDraws::share(std::size_t node, double concentration) const {
  const auto [weight, rate] = choices_[choice_of_node_[node]];
  const double mass = concentration * rate;
  return (1 + mass * std::log((mass + weight - 0.5) / (mass + 0.5))) / weight;
}

Dfa last_event_automaton(const PrefixTree& tree) {
  Dfa dfa(tree.event_count);
  while (dfa.size() <= tree.event_count) dfa.add_state();
  const auto after = [](EventId event) { return static_cast<StateId>(index(event) + 1); };
  for (const PrefixTree::Node& node : std::span(tree.nodes).subspan(1)) {
    const StateId from = node.parent == 0 ? kStart : after(tree.nodes[node.parent].symbol);
    if (node.symbol == tree.end_symbol()) {
      dfa.set_accepting(from);
    } else {
      dfa.set_edge(from, node.symbol, after(node.symbol));
    }
  }
  return dfa;
}

}  // namespace heddle
