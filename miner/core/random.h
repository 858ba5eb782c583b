#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <span>

namespace heddle {

/// A seeded source of choices. It avoids the standard distributions, whose results differ between
/// library versions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Uniform in [0, bound).
  std::size_t below(std::size_t bound) { return engine_() % bound; }
  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  bool chance(double probability) { return unit() < probability; }

  /// An index, drawn in proportion to `weights`, which are not all zero.
  std::size_t pick(std::span<const double> weights) {
    double rest = unit() * std::accumulate(weights.begin(), weights.end(), 0.0);
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < weights.size() && rest >= 0; ++i) {
      if (weights[i] > 0) chosen = i;
      rest -= weights[i];
    }
    return chosen;
  }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace heddle
