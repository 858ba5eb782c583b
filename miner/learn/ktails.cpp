#include "learn/ktails.h"

#include <utility>

#include "core/sort_unique.h"
#include "traces/prefix_tree.h"

namespace heddle {
namespace {

using Pair = std::pair<std::uint32_t, std::uint32_t>;

/// Equal for two nodes exactly if their tails of `k` symbols are.
std::vector<std::uint32_t> tail_classes(std::span<const TailNode> tree, std::size_t k) {
  std::vector<std::uint32_t> first_child(tree.size());
  std::vector<std::uint32_t> next_sibling(tree.size());
  for (auto node = static_cast<std::uint32_t>(tree.size()); --node > 0;) {
    next_sibling[node] = std::exchange(first_child[tree[node].parent], node);
  }
  std::vector<std::uint32_t> classes(tree.size());
  std::vector<Pair> signature;
  for (std::size_t depth = 0, class_count = 1; depth < k; ++depth) {
    SequenceSet<Pair> signatures;
    // Children come later in the tree, so they still hold the classes of the round before.
    for (std::size_t node = 0; node < tree.size(); ++node) {
      signature.clear();
      for (std::uint32_t child = first_child[node]; child != 0; child = next_sibling[child]) {
        signature.emplace_back(index(tree[child].symbol), classes[child]);
      }
      sort_unique(signature);
      classes[node] = signatures.insert(signature).first;
    }
    if (std::exchange(class_count, signatures.size()) == signatures.size()) break;
  }
  return classes;
}

}  // namespace

Nfa merge_tails(std::span<const TailNode> tree, std::size_t event_count, std::size_t k) {
  const std::vector<std::uint32_t> classes = tail_classes(tree, k);
  absl::flat_hash_map<Pair, StateId> states;
  const auto state = [&](std::size_t node) {
    return states
        .try_emplace(Pair(classes[node], index(tree[node].colour)),
                     static_cast<StateId>(states.size()))
        .first->second;
  };
  Nfa nfa{0, event_count, {state(0)}};
  for (std::size_t node = 1; node < tree.size(); ++node) {
    if (index(tree[node].symbol) == event_count) {
      nfa.accepting.push_back(state(tree[node].parent));
    } else {
      nfa.edges.push_back({state(tree[node].parent), tree[node].symbol, state(node)});
    }
  }
  nfa.state_count = states.size();
  sort_unique(nfa.edges);
  return nfa;
}

Nfa learn_ktails(const Corpus& corpus, std::size_t k) {
  const PrefixTree prefixes(corpus, all_traces(corpus));
  std::vector<TailNode> tree;
  tree.reserve(prefixes.size());
  for (const PrefixTree::Node& node : prefixes.nodes)
    tree.push_back({node.parent, node.symbol, kStart});
  return merge_tails(tree, corpus.alphabet.size(), k);
}

}  // namespace heddle
