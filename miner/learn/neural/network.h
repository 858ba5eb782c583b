#pragma once

// The boundary of the module that holds libtorch. It must stay free of torch, and valid C++17.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace heddle::neural {

/// A target that is not trained on.
inline constexpr std::int64_t kNoTarget = -1;

/// Rows of tokens, all of one length.
struct Batch {
  std::size_t length = 0;
  std::vector<std::int64_t> inputs;
  std::vector<std::int64_t> targets;  ///< The token that follows each input.
};

/// A causal Transformer. It uses only the calling thread and its own random numbers, so several
/// can train side by side and each gives the same result.
class Network {
 public:
  virtual ~Network() = default;

  /// One step of the optimiser. Returns the mean loss.
  virtual float train(const Batch& batch, double learning_rate) = 0;

  /// For each input, the natural logarithm of each token's chance to follow it.
  virtual std::vector<float> predict(const Batch& batch) = 0;

  virtual std::vector<float> weights() const = 0;
  /// Takes over the weights of a network of `old_count` tokens. `old_tokens` says which of those
  /// each token is, or `kNoTarget` for a new one. False if the weights do not fit.
  virtual bool resume(const std::vector<float>& weights, std::int64_t old_count,
                      const std::vector<std::int64_t>& old_tokens) = 0;
};

/// Exported under `kFactoryName`. The caller owns the result.
using Factory = Network* (*)(std::size_t tokens, std::size_t context, std::uint64_t seed);
inline constexpr const char* kFactoryName = "heddle_make_network";

}  // namespace heddle::neural
