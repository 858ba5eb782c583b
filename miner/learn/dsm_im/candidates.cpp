#include "learn/dsm_im/candidates.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include "automata/minimize.h"
#include "automata/nfa.h"
#include "core/random.h"
#include "learn/dsm_im/clustering.h"
#include "learn/dsm_im/sampling.h"
#include "learn/neural/predictor.h"

namespace heddle {
namespace {

constexpr std::size_t kMostClusters = 15;
constexpr std::size_t kMostCandidateStates = 2000;
constexpr std::size_t kDenseNeighbours = 4;

/// Ward's method and DBSCAN are quadratic, so further prefixes join the nearest cluster.
constexpr std::size_t kMostClusteredPoints = 2000;
/// Bounds the features' memory where one trace is very long, or the pairs are very many.
constexpr std::size_t kMostCoordinates = std::size_t{1} << 22;

/// The paper's p: an event that the prefix lacks counts as p, and one that it holds as 1 - p.
constexpr float kUnseen = 0.1F;

std::vector<Piece> limit_length(std::vector<Piece> sample, std::size_t budget) {
  const std::size_t longest = std::max<std::size_t>(budget / 4, 1);
  std::vector<Piece> kept;
  for (Piece& piece : sample) {
    if (piece.events.size() > longest) piece = {piece.events.first(longest), true, false};
    if (piece.events.size() > budget) continue;
    budget -= piece.events.size();
    kept.push_back(piece);
  }
  return kept;
}

/// A point for each prefix of each piece, in order.
Points describe_prefixes(std::span<const Piece> sample, Predictor& predictor,
                         std::size_t event_count, HistoryFeature history) {
  const std::size_t width = event_count + 1;
  Points points{width + event_count};
  const auto predictions = predictor.predict(sample);
  for (std::size_t i = 0; i < sample.size(); ++i) {
    std::vector<float> point(points.dimension, history == HistoryFeature::kSeen ? kUnseen : 0);
    for (std::size_t length = 0; length <= sample[i].events.size(); ++length) {
      if (length > 0) {
        point[width + index(sample[i].events[length - 1])] =
            history == HistoryFeature::kSeen ? 1 - kUnseen : static_cast<float>(length);
      }
      std::copy_n(&predictions[i][length * width], width, point.begin());
      points.add(point, 1);
    }
  }
  return points;
}

/// Prefixes that several traces share become one heavier point.
struct DistinctPoints {
  DistinctPoints(const Points& all, std::uint64_t seed)
      : points{all.dimension}, position(all.size()) {
    std::vector<std::size_t> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);
    SequenceSet<float> seen;
    for (const std::size_t i : order) {
      const auto [number, is_new] = seen.insert(all[i]);
      if (is_new && number < kMostClusteredPoints) points.add(all[i], 0);
      if (number >= kMostClusteredPoints) continue;
      position[i] = number;
      ++points.weights[number];
    }
  }

  Clusters extend(const Clusters& clusters, const Points& all) const {
    const Points centres = centres_of(points, clusters);
    Clusters result(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      result[i] = position[i] ? clusters[*position[i]]
                              : static_cast<std::uint32_t>(nearest(centres, all[i]));
    }
    return result;
  }

  Points points;
  std::vector<std::optional<std::uint32_t>> position;
};

/// An edge leads from the cluster of each prefix to that of the prefix one event longer.
std::optional<Dfa> connect(std::span<const Piece> sample, const Clusters& clusters,
                           std::size_t event_count) {
  Nfa nfa{*std::max_element(clusters.begin(), clusters.end()) + std::size_t{1}, event_count};
  auto cluster = clusters.begin();
  for (const Piece& piece : sample) {
    auto state = static_cast<StateId>(*cluster++);
    nfa.initial.push_back(state);
    for (const EventId event : piece.events) {
      nfa.edges.push_back({state, event, static_cast<StateId>(*cluster++)});
      state = nfa.edges.back().to;
    }
    if (piece.ends) nfa.accepting.push_back(state);
  }
  try {
    return minimize(let_finish(determinize(nfa, kMostCandidateStates)));
  } catch (const TooManyStates&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Dfa> cluster_candidates(const Corpus& corpus, const Adjacency& pairs,
                                    const MiningOptions& options) {
  const std::size_t event_count = corpus.alphabet.size();
  std::optional<Predictor> predictor;
  std::vector<Piece> sample;
  options.progress("training the Transformer");
  tbb::parallel_invoke(
      [&] {
        predictor.emplace(corpus, options.seed,
                          options.memory != nullptr ? &options.memory->checkpoint : nullptr);
      },
      [&] {
        sample = limit_length(sample_covering_pairs(corpus, pairs),
                              kMostCoordinates / (2 * event_count + 1));
      });

  options.progress("clustering its states");
  const Points all = describe_prefixes(sample, *predictor, event_count, options.history);
  const DistinctPoints distinct(all, options.seed);
  const Points& points = distinct.points;
  constexpr std::size_t kSizes = kMostClusters - 1;
  std::vector<std::optional<Dfa>> built(2 * kSizes + 1);
  const auto build = [&](std::size_t slot, const Clusters& clusters) {
    built[slot] = connect(sample, distinct.extend(clusters, all), event_count);
  };
  tbb::parallel_invoke(
      [&] {
        tbb::parallel_for(std::size_t{0}, kSizes, [&](std::size_t i) {
          build(i, k_means(points, i + 2, options.seed + i));
        });
      },
      [&] {
        const WardTree tree(points);
        tbb::parallel_for(std::size_t{0}, kSizes,
                          [&](std::size_t i) { build(kSizes + i, tree.cut(i + 2)); });
      },
      [&] {
        build(2 * kSizes,
              dbscan(points, typical_radius(points, kDenseNeighbours), kDenseNeighbours + 1));
      });

  std::vector<Dfa> candidates;
  for (std::optional<Dfa>& candidate : built) {
    if (candidate) candidates.push_back(std::move(*candidate));
  }
  return candidates;
}

}  // namespace heddle
