#include "learn/ktails.h"

#include "automata/nfa.h"
#include "traces/prefix_tree.h"

namespace heddle {
namespace {

/// Equal for two nodes exactly if their tails of `k` symbols are.
std::vector<std::uint32_t> tail_classes(const PrefixTree& tree, std::size_t k) {
  std::vector<std::uint32_t> first_child(tree.size());
  std::vector<std::uint32_t> next_sibling(tree.size());
  for (auto node = static_cast<std::uint32_t>(tree.size()); --node > 0;) {
    next_sibling[node] = std::exchange(first_child[tree.nodes[node].parent], node);
  }
  std::vector<std::uint32_t> classes(tree.size());
  std::vector<std::uint32_t> signature;
  for (std::size_t depth = 0, class_count = 1; depth < k; ++depth) {
    SequenceSet<std::uint32_t> signatures;
    // Children come later in the tree, so they still hold the classes of the round before.
    for (std::size_t node = 0; node < tree.size(); ++node) {
      signature.clear();
      for (std::uint32_t child = first_child[node]; child != 0; child = next_sibling[child]) {
        signature.insert(signature.end(),
                         {static_cast<std::uint32_t>(tree.nodes[child].symbol), classes[child]});
      }
      classes[node] = signatures.insert(signature).first;
    }
    if (std::exchange(class_count, signatures.size()) == signatures.size()) break;
  }
  return classes;
}

}  // namespace

Dfa learn_ktails(const Corpus& corpus, std::size_t k) {
  const PrefixTree tree(corpus, all_traces(corpus));
  const std::vector<std::uint32_t> classes = tail_classes(tree, k);
  const auto state = [&](std::size_t node) { return static_cast<StateId>(classes[node]); };
  Nfa nfa{*std::max_element(classes.begin(), classes.end()) + std::size_t{1},
          tree.event_count,
          {state(0)}};
  for (std::size_t node = 1; node < tree.size(); ++node) {
    const auto [parent, symbol, weight, objects] = tree.nodes[node];
    if (symbol == tree.end_symbol()) {
      nfa.accepting.push_back(state(parent));
    } else {
      nfa.edges.push_back({state(parent), symbol, state(node)});
    }
  }
  return determinize(nfa);
}

}  // namespace heddle
