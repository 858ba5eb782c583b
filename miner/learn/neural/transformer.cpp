#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <torch/optim/adam.h>
#include <torch/types.h>
#include <torch/utils.h>

#include <cmath>
#include <memory>

#include "learn/neural/network.h"

namespace heddle::neural {
namespace {

using torch::Tensor;

constexpr std::int64_t kWidth = 32;
constexpr std::int64_t kHeads = 2;
constexpr std::int64_t kHidden = 64;
constexpr int kLayers = 2;

/// Pre-norm blocks with learned positions. The layers are written out because torch's own modules
/// draw their first weights from the global generator, which parallel runs would share.
class Transformer final : public Network {
 public:
  Transformer(std::int64_t tokens, std::int64_t context, std::uint64_t seed)
      : generator_(at::detail::createCPUGenerator(seed)) {
    at::set_num_threads(1);
    token_embedding_ = draw(tokens, kWidth, 1);
    position_embedding_ = draw(context, kWidth, 0.3);
    for (int layer = 0; layer < kLayers; ++layer) {
      blocks_.push_back({linear(kWidth, 3 * kWidth), linear(kWidth, kWidth),
                         linear(kWidth, kHidden), linear(kHidden, kWidth)});
    }
    output_ = linear(kWidth, tokens);
    future_mask_ = torch::full({context, context}, -1e9F).triu(1);
    optimizer_ = std::make_unique<torch::optim::Adam>(
        parameters_, torch::optim::AdamOptions().betas({0.9, 0.98}));
  }

  float train(const Batch& batch, double learning_rate) override {
    optimizer_->param_groups().front().options().set_lr(learning_rate);
    optimizer_->zero_grad();
    const Tensor loss = torch::nll_loss(forward(batch), torch::tensor(batch.targets), {},
                                        at::Reduction::Mean, kNoTarget);
    loss.backward();
    optimizer_->step();
    return loss.item<float>();
  }

  std::vector<float> predict(const Batch& batch) override {
    const torch::NoGradGuard no_gradients;
    const Tensor chances = forward(batch).contiguous();
    return {chances.data_ptr<float>(), chances.data_ptr<float>() + chances.numel()};
  }

  std::vector<float> weights() const override {
    std::vector<float> all;
    for (const Tensor& parameter : parameters_)
      all.insert(all.end(), parameter.data_ptr<float>(),
                 parameter.data_ptr<float>() + parameter.numel());
    return all;
  }

  bool resume(const std::vector<float>& weights, std::int64_t old_count,
              const std::vector<std::int64_t>& old_tokens) override {
    const torch::NoGradGuard no_gradients;
    const auto tokens = static_cast<std::int64_t>(old_tokens.size());
    if (static_cast<std::int64_t>(weights.size() - this->weights().size()) !=
        (old_count - tokens) * (2 * kWidth + 1))
      return false;
    const Tensor all = torch::tensor(weights);
    std::int64_t offset = 0;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      // Tokens are the rows of the first parameter, and the columns of the last two.
      const bool is_by_token = i == 0 || i + 2 >= parameters_.size();
      const std::int64_t axis = i == 0 ? 0 : 1;
      std::vector<std::int64_t> shape = parameters_[i].sizes().vec();
      if (is_by_token) shape[axis] = old_count;
      const Tensor old = all.narrow(0, offset, shape[0] * shape[1]).view(shape);
      offset += old.numel();
      if (!is_by_token) parameters_[i].copy_(old);
      for (std::int64_t token = 0; is_by_token && token < tokens; ++token) {
        if (old_tokens[token] != kNoTarget)
          parameters_[i].select(axis, token).copy_(old.select(axis, old_tokens[token]));
      }
    }
    return true;
  }

 private:
  struct Linear {
    Tensor weight, bias;
    Tensor operator()(const Tensor& input) const { return torch::addmm(bias, input, weight); }
  };
  struct Block {
    Linear query_key_value, attention_output, expand, contract;
  };

  Tensor draw(std::int64_t rows, std::int64_t columns, double scale) {
    parameters_.push_back((torch::randn({rows, columns}, generator_) * scale).requires_grad_());
    return parameters_.back();
  }

  Linear linear(std::int64_t inputs, std::int64_t outputs) {
    return {draw(inputs, outputs, 0.7 / std::sqrt(inputs)), draw(1, outputs, 0)};
  }

  static Tensor normalize(const Tensor& input) { return torch::layer_norm(input, {kWidth}); }

  Tensor attend(const Block& block, const Tensor& input, std::int64_t length) const {
    constexpr std::int64_t kHeadWidth = kWidth / kHeads;
    const auto parts = block.query_key_value(input)
                           .view({-1, length, 3, kHeads, kHeadWidth})
                           .permute({2, 0, 3, 1, 4})
                           .reshape({3, -1, length, kHeadWidth})
                           .unbind();
    const Tensor scores =
        torch::baddbmm(future_mask_.slice(0, 0, length).slice(1, 0, length), parts[0],
                       parts[1].transpose(1, 2), 1, 1 / std::sqrt(kHeadWidth));
    const Tensor mixed = torch::bmm(scores.softmax(-1), parts[2]);
    return block.attention_output(
        mixed.view({-1, kHeads, length, kHeadWidth}).transpose(1, 2).reshape({-1, kWidth}));
  }

  /// One row for each input.
  Tensor forward(const Batch& batch) const {
    at::set_num_threads(1);
    const auto length = static_cast<std::int64_t>(batch.length);
    const Tensor inputs = torch::tensor(batch.inputs).view({-1, length});
    Tensor state =
        (torch::embedding(token_embedding_, inputs) + position_embedding_.slice(0, 0, length))
            .view({-1, kWidth});
    for (const Block& block : blocks_) {
      state = state + attend(block, normalize(state), length);
      state = state + block.contract(block.expand(normalize(state)).relu());
    }
    return output_(normalize(state)).log_softmax(-1);
  }

  at::Generator generator_;
  std::vector<Tensor> parameters_;
  Tensor token_embedding_;
  Tensor position_embedding_;
  std::vector<Block> blocks_;
  Linear output_;
  Tensor future_mask_;
  std::unique_ptr<torch::optim::Adam> optimizer_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Network* heddle_make_network(std::size_t tokens,
                                                                       std::size_t context,
                                                                       std::uint64_t seed) {
  return new Transformer(static_cast<std::int64_t>(tokens), static_cast<std::int64_t>(context),
                         seed);
}

}  // namespace heddle::neural
