#include "learn/counts.h"

#include <numeric>

#include "automata/minimize.h"
#include "learn/completion.h"

namespace heddle {

std::vector<StateId> run_tree(const Dfa& dfa, const PrefixTree& tree) {
  std::vector<StateId> states(tree.size(), kNoState);
  states[0] = kStart;
  for (std::size_t i = 1; i < tree.size(); ++i) {
    const PrefixTree::Node& node = tree.nodes[i];
    if (states[node.parent] != kNoState && node.symbol != tree.end_symbol()) {
      states[i] = dfa.next(states[node.parent], node.symbol);
    }
  }
  return states;
}

Counts count_symbols(const Dfa& dfa, const PrefixTree& tree) {
  return count_symbols(dfa, tree, run_tree(dfa, tree));
}

Counts count_symbols(const Dfa& dfa, const PrefixTree& tree, std::span<const StateId> states) {
  Counts counts(dfa.size(), dfa.event_count());
  for (const PrefixTree::Node& node : std::span(tree.nodes).subspan(1)) {
    if (states[node.parent] != kNoState) counts(states[node.parent], node.symbol) += node.weight;
  }
  return counts;
}

Counts count_symbols(const Dfa& dfa, const Corpus& corpus) {
  Counts counts(dfa.size(), dfa.event_count());
  for (const TraceId trace : corpus.traces()) {
    const auto objects = static_cast<double>(corpus.objects(trace));
    StateId state = kStart;
    for (const EventId event : corpus[trace]) {
      if (event != kGap) counts(state, event) += objects;
      state = event != kGap ? dfa.next(state, event) : kNoState;
      if (state == kNoState) break;
    }
    if (state != kNoState) counts(state, counts.end_symbol()) += objects;
  }
  return counts;
}

Dfa fit(const Dfa& dfa, const PrefixTree& tree) {
  Dfa fitted = complete(dfa);
  const Counts counts = count_symbols(fitted, tree);
  for (const StateId state : dfa.states()) {
    fitted.set_accepting(state, counts(state, counts.end_symbol()) > 0);
    for (const EventId event : dfa.events()) {
      if (counts(state, event) <= 0) fitted.set_edge(state, event, kNoState);
    }
  }
  return reachable_part(fitted);
}

double total(std::span<const double> row) { return std::accumulate(row.begin(), row.end(), 0.0); }

Counts expected_counts(const Counts& counts) {
  // A rate that rests on n occurrences foretells no more than this many times n.
  constexpr double kFurthestReach = 5;
  std::vector<double> rates(counts.symbol_count());
  std::vector<double> weights(counts.symbol_count());
  for (const StateId state : counts.states()) {
    const double visits = total(counts.row(state));
    for (const EventId symbol : counts.symbols()) {
      const double count = counts(state, symbol);
      if (count <= 0) continue;
      rates[index(symbol)] += count * count / visits;
      weights[index(symbol)] += count;
    }
  }
  Counts expected = counts;
  for (const StateId state : counts.states()) {
    const double visits = total(counts.row(state));
    // The number of equally likely choices that would be as hard to foretell.
    double collisions = 0;
    for (const double count : counts.row(state))
      collisions += count > 0 ? count * count / (visits * visits) : 0;
    for (const EventId symbol : counts.symbols()) {
      const double count = counts(state, symbol);
      const double elsewhere = weights[index(symbol)] - count;
      const double rate = elsewhere > 1e-6 && visits > 0
                              ? (rates[index(symbol)] - count * count / visits) / elsewhere
                              : 0;
      expected(state, symbol) = std::min(visits * std::min(rate, collisions / (1 + collisions)),
                                         kFurthestReach * elsewhere);
    }
  }
  return expected;
}

}  // namespace heddle
