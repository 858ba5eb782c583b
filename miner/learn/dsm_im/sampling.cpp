#include "learn/dsm_im/sampling.h"

#include <queue>

namespace heddle {

std::vector<Piece> sample_covering_pairs(const Corpus& corpus, const Adjacency& pairs) {
  // For each pair, the last pass that saw it. A covered pair is ahead of every pass.
  constexpr std::uint64_t kCovered = ~std::uint64_t{0};
  Table<std::uint64_t> seen(corpus.alphabet.size() + 1, corpus.alphabet.size());
  std::uint64_t passes = 0;
  const auto mark = [&](const Piece& piece, std::uint64_t pass) {
    double fresh = 0;
    pairs.for_each_pair(piece, [&](EventId first, EventId second) {
      std::uint64_t& last = seen(static_cast<StateId>(first), second);
      if (last < pass) ++fresh;
      last = std::max(last, pass);
    });
    return fresh / static_cast<double>(piece.events.size() + 1);
  };

  // A trace's worth only falls, so one that still leads after a recount is the best.
  std::priority_queue<std::pair<double, TraceId>> queue;
  for (const TraceId trace : corpus.traces()) {
    if (!first_piece(corpus[trace]).events.empty()) queue.emplace(1.0, trace);
  }
  std::vector<Piece> sample;
  while (!queue.empty()) {
    const TraceId trace = queue.top().second;
    queue.pop();
    const Piece piece = first_piece(corpus[trace]);
    const double worth = mark(piece, ++passes);
    if (worth == 0) continue;
    if (!queue.empty() && worth < queue.top().first) {
      queue.emplace(worth, trace);
    } else {
      mark(piece, kCovered);
      sample.push_back(piece);
    }
  }
  return sample;
}

}  // namespace heddle
