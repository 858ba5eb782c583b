#pragma once

#include <cmath>

#include "automata/nfa.h"
#include "learn/counts.h"

namespace heddle {

/// Recounts a tree after a few edges of a complete automaton have changed. It visits only the
/// nodes from each use of such an edge to where the old and the new automaton agree again.
class Recounter {
 public:
  explicit Recounter(const PrefixTree& tree);

  /// Makes `dfa` the automaton that changes are made to.
  void rebase(const Dfa& dfa);
  const Counts& counts() const { return counts_; }

  /// The counts of `changed`, which differs from the base in no used edge but `edges`.
  /// Valid until the next call. Null once the nodes that move have become `most_loss` nats less
  /// likely at the base's rates, which for most changes is soon.
  const Counts* recount(const Dfa& changed, std::span<const Edge> edges,
                        double most_loss = HUGE_VAL);

  /// Nodes and cells visited so far: a measure of time that is the same on every machine.
  std::uint64_t work() const { return work_; }

 private:
  /// The nodes that take one of the edges, in order.
  std::span<const std::uint32_t> uses_of(std::span<const Edge> edges);

  const PrefixTree& tree_;
  std::vector<std::uint32_t> subtree_ends_;
  std::vector<StateId> states_;
  std::vector<StateId> changed_states_;
  Table<std::vector<std::uint32_t>> uses_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> merged_;
  Counts counts_;
  Table<float> surprises_;
  Counts changed_counts_;
  std::vector<std::uint64_t> visited_in_;
  std::uint64_t recounts_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace heddle
