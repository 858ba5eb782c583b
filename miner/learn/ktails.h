#pragma once

#include "automata/nfa.h"
#include "traces/corpus.h"

namespace heddle {

/// A prefix, in a tree whose parents come before their children. An end is a leaf under the symbol
/// that follows the last event.
struct TailNode {
  std::uint32_t parent;
  EventId symbol;
  StateId colour;  ///< Nodes of different colours never merge.
};

/// Biermann and Feldman's k-tails: prefixes that have the same continuations of up to `k` symbols
/// are one state.
Nfa merge_tails(std::span<const TailNode> tree, std::size_t event_count, std::size_t k);
Nfa learn_ktails(const Corpus& corpus, std::size_t k);

}  // namespace heddle
