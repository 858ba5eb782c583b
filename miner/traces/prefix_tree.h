#pragma once

#include <vector>

#include "traces/corpus.h"

namespace heddle {

/// The tree of all beginnings of a corpus's traces, up to each trace's first gap. An object's end
/// is a leaf like any other, under the symbol that follows the last event.
struct PrefixTree {
  struct Node {
    std::uint32_t parent;
    EventId symbol;
    /// How many independent choices this edge stands for. At first, its distinct traces.
    float weight;
    float objects;
  };

  /// `traces` are in the order of `sort_corpus`. Each is cut off after `max_length` events.
  PrefixTree(const Corpus& corpus, std::span<const TraceId> traces,
             std::size_t max_length = std::size_t{1} << 31);

  EventId end_symbol() const { return static_cast<EventId>(event_count); }
  std::size_t symbol_count() const { return event_count + 1; }
  std::size_t size() const { return nodes.size(); }

  std::size_t event_count;
  /// In preorder, with siblings by symbol, but the end first. Node 0 is the empty prefix.
  std::vector<Node> nodes;
};

std::vector<TraceId> all_traces(const Corpus& corpus);

}  // namespace heddle
