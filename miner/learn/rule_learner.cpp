#include "learn/rule_learner.h"

#include <oneapi/tbb/parallel_for.h>

#include <bit>
#include <cmath>

#include "automata/minimize.h"
#include "automata/product.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// Evidence, and the rule's position.
using Ranked = std::pair<double, std::size_t>;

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
      totals_.push_back(total(counts_.row(state)));
    }
  }

  /// Gives each entry the gain in log-likelihood from knowing that its rule holds. Up to 64 rules
  /// share one pass over the tree, with a bit each.
  void rank(std::span<Ranked> entries, std::span<const Rule> rules) const {
    std::vector<std::uint64_t> arms(tree_.symbol_count());
    std::vector<std::uint64_t> lifts(tree_.symbol_count());
    std::vector<std::uint64_t> in_force(tree_.size());
    for (std::size_t bit = 0; bit < entries.size(); ++bit) {
      const Rule& rule = rules[entries[bit].second];
      for (const EventId event : rule.after) arms[index(event)] |= std::uint64_t{1} << bit;
      for (const EventId event : rule.until) lifts[index(event)] |= std::uint64_t{1} << bit;
      in_force[0] |= std::uint64_t{rule.from_start} << bit;
    }
    std::vector<double> visits(counts_.state_count() * entries.size());
    for (std::size_t i = 1; i < tree_.size(); ++i) {
      const PrefixTree::Node& node = tree_.nodes[i];
      if (states_[node.parent] == kNoState) continue;
      const std::uint64_t before = in_force[node.parent];
      double* const row = &visits[index(states_[node.parent]) * entries.size()];
      for (std::uint64_t rest = before; rest != 0; rest &= rest - 1)
        row[std::countr_zero(rest)] += node.weight;
      in_force[i] = arms[index(node.symbol)] | (before & ~lifts[index(node.symbol)]);
    }
    for (std::size_t bit = 0; bit < entries.size(); ++bit)
      entries[bit].first = evidence_for(rules[entries[bit].second], [&](StateId state) {
        return visits[index(state) * entries.size() + bit];
      });
  }

 private:
  template <class Visits>
  double evidence_for(const Rule& rule, Visits visits) const {
    double evidence = 0;
    for (const StateId state : counts_.states()) {
      if (visits(state) <= 0) continue;
      double barred = rule.bars_end ? counts_(state, counts_.end_symbol()) : 0;
      for (const EventId event : rule.barred) barred += counts_(state, event);
      evidence -= visits(state) * std::log1p(-barred / totals_[index(state)]);
    }
    return evidence;
  }

  const PrefixTree& tree_;
  std::vector<StateId> states_;
  Counts counts_;
  std::vector<double> totals_;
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
      const bool is_first = refined.rules.empty();
      const std::size_t stop =
          is_first ? ranking.size() : std::min(done + kLeaders, ranking.size());
      tbb::parallel_for(
          tbb::blocked_range(done, stop, is_first ? 64 : kLeaders / 2),
          [&](const tbb::blocked_range<std::size_t>& part) {
            expectation.rank(std::span(ranking).subspan(part.begin(), part.size()), proposed);
          },
          tbb::simple_partitioner());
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
