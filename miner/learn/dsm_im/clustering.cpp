#include "learn/dsm_im/clustering.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "core/random.h"

namespace heddle {
namespace {

constexpr int kStarts = 3;
constexpr int kMostRounds = 30;
constexpr std::uint32_t kNone = 0xFFFF'FFFF;

/// Numbers the clusters in order of appearance. Labels are below the number of points.
Clusters renumber(Clusters clusters) {
  std::vector<std::uint32_t> numbers(clusters.size(), kNone);
  std::uint32_t count = 0;
  for (std::uint32_t& cluster : clusters) {
    if (numbers[cluster] == kNone) numbers[cluster] = count++;
    cluster = numbers[cluster];
  }
  return clusters;
}

Points spread_centres(const Points& points, std::size_t k, Random& random) {
  Points centres{points.dimension};
  std::vector<double> chances = points.weights;
  while (centres.size() < k && *std::max_element(chances.begin(), chances.end()) > 0) {
    const auto centre = points[random.pick(chances)];
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double chance = points.weights[i] * squared_distance(points[i], centre);
      chances[i] = centres.size() == 0 ? chance : std::min(chances[i], chance);
    }
    centres.add(centre, 1);
  }
  return centres;
}

/// Returns the clusters and their weighted spread.
std::pair<Clusters, double> run_lloyd(const Points& points, Points centres) {
  Clusters clusters;
  for (int round = 0; round < kMostRounds; ++round) {
    Clusters next(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      next[i] = static_cast<std::uint32_t>(nearest(centres, points[i]));
    }
    next = renumber(std::move(next));
    if (next == clusters) break;
    clusters = std::move(next);
    centres = centres_of(points, clusters);
  }
  double spread = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    spread += points.weights[i] * squared_distance(points[i], centres[clusters[i]]);
  }
  return {clusters, spread};
}

}  // namespace

float squared_distance(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                               [](float x, float y) { return (x - y) * (x - y); });
}

std::size_t nearest(const Points& points, std::span<const float> target) {
  std::size_t best = 0;
  float least = std::numeric_limits<float>::max();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float distance = squared_distance(points[i], target);
    if (distance < least) best = i;
    least = std::min(least, distance);
  }
  return best;
}

Points centres_of(const Points& points, const Clusters& clusters) {
  const std::size_t count = *std::max_element(clusters.begin(), clusters.end()) + std::size_t{1};
  Points centres{points.dimension, std::vector<float>(count * points.dimension),
                 std::vector<double>(count)};
  for (std::size_t i = 0; i < points.size(); ++i) centres.weights[clusters[i]] += points.weights[i];
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto share = static_cast<float>(points.weights[i] / centres.weights[clusters[i]]);
    float* const centre = &centres.coordinates[clusters[i] * points.dimension];
    for (std::size_t axis = 0; axis < points.dimension; ++axis)
      centre[axis] += share * points[i][axis];
  }
  return centres;
}

Clusters k_means(const Points& points, std::size_t k, std::uint64_t seed) {
  Random random(seed);
  std::pair<Clusters, double> best{{}, std::numeric_limits<double>::infinity()};
  for (int start = 0; start < kStarts; ++start) {
    auto result = run_lloyd(points, spread_centres(points, k, random));
    if (result.second < best.second) best = std::move(result);
  }
  return best.first;
}

WardTree::WardTree(const Points& points) : size_(points.size()) {
  Points centres = points;
  std::vector<std::uint32_t> alive(size_);
  std::iota(alive.begin(), alive.end(), 0);
  const auto cost = [&](std::uint32_t a, std::uint32_t b) {
    return centres.weights[a] * centres.weights[b] / (centres.weights[a] + centres.weights[b]) *
           squared_distance(centres[a], centres[b]);
  };
  std::vector<std::uint32_t> chain;
  while (alive.size() > 1) {
    if (chain.empty()) chain.push_back(alive.front());
    const std::uint32_t last = chain.back();
    // The previous link wins ties, or the chain could cycle.
    const std::uint32_t previous = chain.size() > 1 ? chain[chain.size() - 2] : kNone;
    Merge best{previous != kNone ? cost(last, previous) : std::numeric_limits<double>::infinity(),
               previous, last};
    for (const std::uint32_t other : alive) {
      if (other == last) continue;
      if (const double price = cost(last, other); price < best.cost) best = {price, other, last};
    }
    if (best.kept != previous) {
      chain.push_back(best.kept);
      continue;
    }
    centres.weights[previous] += centres.weights[last];
    const auto share = static_cast<float>(centres.weights[last] / centres.weights[previous]);
    float* const kept = &centres.coordinates[previous * points.dimension];
    for (std::size_t axis = 0; axis < points.dimension; ++axis) {
      kept[axis] += share * (centres[last][axis] - kept[axis]);
    }
    merges_.push_back(best);
    std::erase(alive, last);
    chain.resize(chain.size() - 2);
  }
  std::sort(merges_.begin(), merges_.end(), [](const Merge& a, const Merge& b) {
    return std::tie(a.cost, a.absorbed) < std::tie(b.cost, b.absorbed);
  });
}

Clusters WardTree::cut(std::size_t k) const {
  Clusters parent(size_);
  std::iota(parent.begin(), parent.end(), 0);
  for (std::size_t i = 0; i + k < size_; ++i) parent[merges_[i].absorbed] = merges_[i].kept;
  for (std::uint32_t& root : parent) {
    while (parent[root] != root) root = parent[root];
  }
  return renumber(parent);
}

Clusters dbscan(const Points& points, float radius, double min_weight) {
  const auto are_near = [&](std::size_t a, std::size_t b) {
    return squared_distance(points[a], points[b]) <= radius * radius;
  };
  Points dense{points.dimension};
  std::vector<std::size_t> dense_points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    double weight = 0;
    for (std::size_t j = 0; j < points.size() && weight < min_weight; ++j) {
      if (are_near(i, j)) weight += points.weights[j];
    }
    if (weight < min_weight) continue;
    dense.add(points[i], points.weights[i]);
    dense_points.push_back(i);
  }
  Clusters clusters(points.size());
  if (dense.size() == 0) return clusters;

  Clusters of_dense(dense.size(), kNone);
  for (std::uint32_t seed = 0; seed < dense.size(); ++seed) {
    if (of_dense[seed] != kNone) continue;
    of_dense[seed] = seed;
    for (std::vector<std::uint32_t> pending{seed}; !pending.empty();) {
      const std::uint32_t point = pending.back();
      pending.pop_back();
      for (std::uint32_t other = 0; other < dense.size(); ++other) {
        if (of_dense[other] != kNone || !are_near(dense_points[point], dense_points[other]))
          continue;
        of_dense[other] = seed;
        pending.push_back(other);
      }
    }
  }
  for (std::size_t i = 0; i < points.size(); ++i) clusters[i] = of_dense[nearest(dense, points[i])];
  return renumber(clusters);
}

float typical_radius(const Points& points, std::size_t neighbours) {
  const auto nth = [](std::vector<float>& values, std::size_t n) {
    const auto at = values.begin() + static_cast<std::ptrdiff_t>(std::min(n, values.size() - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
  };
  std::vector<float> reaches;
  std::vector<float> distances(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.size(); ++j)
      distances[j] = squared_distance(points[i], points[j]);
    reaches.push_back(nth(distances, neighbours));
  }
  return std::sqrt(nth(reaches, reaches.size() * 9 / 10));
}

}  // namespace heddle
