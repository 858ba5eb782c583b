#include "learn/rule_learner.h"

#include <oneapi/tbb/parallel_for.h>

#include <cmath>

#include "automata/minimize.h"
#include "automata/product.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// The choices at the tree's nodes, as the automaton so far sees them.
class Expectation {
 public:
  Expectation(const Dfa& dfa, const PrefixTree& tree)
      : tree_(tree), states_(run_tree(dfa, tree)), counts_(count_symbols(dfa, tree, states_)) {
    // What is allowed and unseen still waits for a rule to explain it.
    const Counts expected = expected_counts(counts_);
    for (const StateId state : dfa.states()) {
      for (const EventId symbol : counts_.symbols()) {
        const bool allowed =
            symbol == tree.end_symbol() ? dfa.accepting(state) : dfa.allows(state, symbol);
        if (allowed && counts_(state, symbol) <= 0)
          counts_(state, symbol) = expected(state, symbol);
      }
    }
  }

  /// The gain in log-likelihood from knowing that the rule holds.
  double evidence_for(const Rule& rule) const {
    std::vector<std::array<bool, 2>> in_force_after(tree_.symbol_count());
    for (const EventId event : counts_.events()) {
      in_force_after[index(event)] = {rule.in_force_after(false, event),
                                      rule.in_force_after(true, event)};
    }
    std::vector<std::uint8_t> in_force(tree_.size());
    std::vector<double> visits(counts_.state_count());
    in_force[0] = static_cast<std::uint8_t>(rule.from_start);
    for (std::size_t i = 1; i < tree_.size(); ++i) {
      const PrefixTree::Node& node = tree_.nodes[i];
      const std::uint8_t before = in_force[node.parent];
      if (states_[node.parent] == kNoState) continue;
      visits[index(states_[node.parent])] += node.weight * static_cast<float>(before);
      in_force[i] = static_cast<std::uint8_t>(in_force_after[index(node.symbol)][before]);
    }
    double evidence = 0;
    for (const StateId state : counts_.states()) {
      if (visits[index(state)] <= 0) continue;
      double barred = rule.bars_end ? counts_(state, counts_.end_symbol()) : 0;
      for (const EventId event : rule.barred) barred += counts_(state, event);
      evidence -= visits[index(state)] * std::log1p(-barred / total(counts_.row(state)));
    }
    return evidence;
  }

 private:
  const PrefixTree& tree_;
  std::vector<StateId> states_;
  Counts counts_;
};

}  // namespace

Refined refine_by_rules(Dfa dfa, std::span<const Rule> proposed, const PrefixTree& tree,
                        double least_evidence, std::size_t most_states, std::size_t most_rules) {
  // Evidence mostly falls as rules are added, so only the leaders are counted again each time.
  constexpr std::size_t kLeaders = 16;
  std::vector<std::pair<double, std::size_t>> ranking;
  ranking.reserve(proposed.size());
  for (std::size_t i = 0; i < proposed.size(); ++i) ranking.emplace_back(HUGE_VAL, i);

  Refined refined{std::move(dfa), {}};
  while (!ranking.empty() && refined.rules.size() < most_rules) {
    const Expectation expectation(refined.dfa, tree);
    std::pair<double, std::size_t> best{0, 0};
    for (std::size_t done = 0; done < ranking.size() && ranking[done].first > best.first;) {
      const std::size_t stop = std::min(done + kLeaders, ranking.size());
      tbb::parallel_for(done, stop, [&](std::size_t i) {
        ranking[i].first = expectation.evidence_for(proposed[ranking[i].second]);
      });
      for (; done < stop; ++done) best = std::max(best, ranking[done]);
    }
    if (best.first < least_evidence) break;
    std::erase_if(ranking, [&](const auto& entry) {
      return entry == best || entry.first < least_evidence / 4;
    });
    std::sort(ranking.rbegin(), ranking.rend());
    try {
      const Dfa product =
          intersect(refined.dfa, to_dfa(proposed[best.second], tree.event_count), most_states);
      refined.dfa = minimize(let_finish(product));
      refined.rules.push_back(proposed[best.second]);
    } catch (const TooManyStates&) {
      break;
    }
  }
  return refined;
}

Dfa learn_by_rules(const Sample& sample, std::size_t most_states) {
  constexpr double kLeastEvidence = 8;
  const PrefixTree& tree = sample.tree;
  const Dfa framed = sample.frame.impose(Dfa::universal(tree.event_count), tree);
  return refine_by_rules(framed, propose_rules(tree), tree, kLeastEvidence, most_states).dfa;
}

}  // namespace heddle
