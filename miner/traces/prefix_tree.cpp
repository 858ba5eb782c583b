#include "traces/prefix_tree.h"

namespace heddle {

PrefixTree::PrefixTree(const Corpus& corpus, std::span<const TraceId> traces,
                       std::size_t max_length)
    : event_count(corpus.alphabet.size()), nodes{{0, end_symbol(), 0, 0}} {
  // Sorted traces share their prefix with the one before, so only its path is needed.
  std::vector<std::uint32_t> path{0};
  float objects = 0;
  const auto follow = [&](std::size_t depth, EventId symbol) {
    if (depth + 1 >= path.size() || nodes[path[depth + 1]].symbol != symbol) {
      path.resize(depth + 1);
      path.push_back(static_cast<std::uint32_t>(nodes.size()));
      nodes.push_back({path[depth], symbol, 0, 0});
    }
    ++nodes[path[depth + 1]].weight;
    nodes[path[depth + 1]].objects += objects;
  };
  for (const TraceId trace : traces) {
    const Piece piece = first_piece(corpus[trace]);
    const std::size_t length = std::min(piece.events.size(), max_length);
    objects = static_cast<float>(corpus.objects(trace));
    for (std::size_t i = 0; i < length; ++i) follow(i, piece.events[i]);
    if (piece.ends && length == piece.events.size()) follow(length, end_symbol());
  }
}

std::vector<TraceId> all_traces(const Corpus& corpus) {
  std::vector<TraceId> traces;
  traces.reserve(corpus.size());
  for (const TraceId trace : corpus.traces()) traces.push_back(trace);
  return traces;
}

}  // namespace heddle
