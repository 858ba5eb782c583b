#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace heddle {

/// Weighted points of one dimension.
struct Points {
  std::size_t dimension = 0;
  std::vector<float> coordinates;
  std::vector<double> weights;

  std::size_t size() const { return weights.size(); }
  std::span<const float> operator[](std::size_t point) const {
    return {&coordinates[point * dimension], dimension};
  }
  void add(std::span<const float> point, double weight) {
    coordinates.insert(coordinates.end(), point.begin(), point.end());
    weights.push_back(weight);
  }
};

/// For each point, its cluster. Clusters are numbered from 0 without holes.
using Clusters = std::vector<std::uint32_t>;

float squared_distance(std::span<const float> a, std::span<const float> b);

/// The first of the points that lie nearest to `target`.
std::size_t nearest(const Points& points, std::span<const float> target);

/// The weighted mean of each cluster.
Points centres_of(const Points& points, const Clusters& clusters);

/// Lloyd's algorithm from k-means++ starts, the best of a few. Gives at most `k` clusters.
Clusters k_means(const Points& points, std::size_t k, std::uint64_t seed);

/// Ward's hierarchical clustering by nearest-neighbour chains: quadratic time, linear memory.
class WardTree {
 public:
  explicit WardTree(const Points& points);
  Clusters cut(std::size_t k) const;

 private:
  struct Merge {
    double cost;
    std::uint32_t kept, absorbed;
  };

  std::size_t size_;
  std::vector<Merge> merges_;
};

/// DBSCAN. A point is dense if the weight within `radius` is at least `min_weight`. Every prefix
/// needs a state, so noise joins the cluster of the nearest dense point.
Clusters dbscan(const Points& points, float radius, double min_weight);

/// A radius within which nine points in ten have `neighbours` others.
float typical_radius(const Points& points, std::size_t neighbours);

}  // namespace heddle
