#include "learn/search/recounter.h"

#include <algorithm>

namespace heddle {

Recounter::Recounter(const PrefixTree& tree)
    : tree_(tree),
      subtree_ends_(tree.size()),
      changed_states_(tree.size()),
      visited_in_(tree.size()) {
  for (auto node = static_cast<std::uint32_t>(tree.size()); --node > 0;) {
    subtree_ends_[node] = std::max(subtree_ends_[node], node + 1);
    std::uint32_t& of_parent = subtree_ends_[tree.nodes[node].parent];
    of_parent = std::max(of_parent, subtree_ends_[node]);
  }
}

void Recounter::rebase(const Dfa& dfa) {
  states_ = run_tree(dfa, tree_);
  counts_ = Counts(dfa.size(), dfa.event_count());
  uses_ = {dfa.size(), dfa.event_count()};
  for (std::uint32_t i = 1; i < tree_.size(); ++i) {
    const PrefixTree::Node& node = tree_.nodes[i];
    counts_(states_[node.parent], node.symbol) += node.weight;
    uses_(states_[node.parent], node.symbol).push_back(i);
  }
  surprises_ = {dfa.size(), dfa.event_count()};
  for (const StateId state : dfa.states()) {
    const double visits = total(counts_.row(state)) + 1;
    const double unseen = 1 / static_cast<double>(counts_.symbol_count());
    for (const EventId symbol : counts_.symbols())
      surprises_(state, symbol) =
          std::log(static_cast<float>(visits / (counts_(state, symbol) + unseen)));
  }
  work_ += 4 * tree_.size();
}

std::span<const std::uint32_t> Recounter::uses_of(std::span<const Edge> edges) {
  if (edges.size() == 1) return uses_(edges[0].from, edges[0].event);
  starts_.clear();
  for (const Edge& edge : edges) {
    merged_.clear();
    std::ranges::merge(starts_, uses_(edge.from, edge.event), std::back_inserter(merged_));
    std::swap(starts_, merged_);
  }
  work_ += starts_.size() / 2;
  return starts_;
}

const Counts* Recounter::recount(const Dfa& changed, std::span<const Edge> edges,
                                 double most_loss) {
  const std::size_t cells = changed.size() * counts_.symbol_count();
  // Copying a cell is that much quicker than describing it.
  work_ += cells / 16;
  changed_counts_ = counts_;
  ++recounts_;
  std::uint64_t visited = 0;
  float loss = 0;
  for (const std::uint32_t start : uses_of(edges)) {
    if (loss > most_loss) break;
    ++visited;
    if (visited_in_[start] == recounts_) continue;
    changed_states_[start] =
        changed.next(states_[tree_.nodes[start].parent], tree_.nodes[start].symbol);
    for (std::uint32_t i = start + 1; i < subtree_ends_[start] && loss <= most_loss; ++visited) {
      const PrefixTree::Node& node = tree_.nodes[i];
      const StateId from = changed_states_[node.parent];
      changed_counts_(states_[node.parent], node.symbol) -= node.weight;
      changed_counts_(from, node.symbol) += node.weight;
      loss += node.weight *
              (surprises_(from, node.symbol) - surprises_(states_[node.parent], node.symbol));
      visited_in_[i] = recounts_;
      changed_states_[i] =
          node.symbol == tree_.end_symbol() ? kNoState : changed.next(from, node.symbol);
      i = changed_states_[i] == states_[i] ? subtree_ends_[i] : i + 1;
    }
  }
  work_ += visited;
  if (loss > most_loss) return nullptr;
  work_ += cells;
  return &changed_counts_;
}

}  // namespace heddle
