#pragma once

#include <memory>

#include "learn/neural/network.h"
#include "learn/options.h"
#include "traces/corpus.h"

namespace heddle {

/// A Transformer that has learned to predict the next event of a corpus's traces.
class Predictor {
 public:
  /// Loads libtorch and trains, for a time that is bounded whatever the corpus's size. It goes on
  /// from `checkpoint`, if there is one, and updates it.
  Predictor(const Corpus& corpus, std::uint64_t seed, Checkpoint* checkpoint);

  /// For each piece, a row for each of its prefixes from the empty one on. A row holds log10 of
  /// the chance of each event, and then of the end.
  std::vector<std::vector<float>> predict(std::span<const Piece> pieces);

 private:
  std::size_t event_count_;
  std::unique_ptr<neural::Network> network_;
};

}  // namespace heddle
