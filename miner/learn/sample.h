#pragma once

#include "learn/frame.h"
#include "learn/options.h"

namespace heddle {

/// What the statistical learners see of a corpus: a tree of bounded size, whose weights count
/// independent choices rather than objects.
struct Sample {
  PrefixTree tree;
  Frame frame;
  /// For each node, the share of its distinct traces that chose it for themselves.
  std::vector<float> independence;
};

/// A seeded choice among the traces of a sorted corpus; all of them if it is small.
Sample sample_of(const Corpus& corpus, const MiningOptions& options);

/// The sample as if all its choices were independent.
Sample undiscounted(Sample sample);

}  // namespace heddle
