#include "learn/dsm_im/clustering.h"

#include <gtest/gtest.h>

#include "core/random.h"

namespace heddle::testing {
namespace {

TEST(Clustering, EveryMethodFindsGroupsThatLieFarApart) {
  constexpr std::size_t kGroups = 4;
  Random random(1);
  Points points{2};
  for (std::size_t i = 0; i < 120; ++i) {
    const auto near = [&](std::size_t corner) {
      return static_cast<float>(100.0 * static_cast<double>(corner) + random.unit());
    };
    points.add(std::array{near(i % 2), near(i % kGroups / 2)}, 1);
  }
  for (const Clusters& clusters :
       {k_means(points, kGroups, 1), WardTree(points).cut(kGroups), dbscan(points, 2, 5)}) {
    for (std::size_t a = 0; a < points.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b)
        ASSERT_EQ(clusters[a] == clusters[b], a % kGroups == b % kGroups);
    }
  }
}

}  // namespace
}  // namespace heddle::testing
