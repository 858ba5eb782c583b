#include "learn/neural/predictor.h"

#include <cmath>
#include <numbers>

#include "core/installation.h"
#include "core/random.h"

namespace heddle {
namespace {

/// A longer piece is cut into windows that overlap by half.
constexpr std::size_t kContext = 32;
constexpr std::size_t kStride = kContext / 2;

constexpr std::size_t kBatchTokens = 512;
constexpr std::size_t kEpochs = 30;
constexpr std::size_t kFewestSteps = 60;
constexpr std::size_t kMostSteps = 400;
constexpr double kLearningRate = 0.01;

/// Input i of a piece is the boundary token for i = 0, and otherwise event i - 1.
struct Window {
  Piece piece;
  std::size_t begin;
  std::size_t length;
  std::size_t overlap;  ///< Inputs that are only context, since an earlier window predicts them.
};

void add_windows(const Piece& piece, std::vector<Window>& windows) {
  const std::size_t inputs = piece.events.size() + 1;
  for (std::size_t begin = 0; begin == 0 || begin + kStride < inputs; begin += kStride) {
    windows.push_back({piece, begin, std::min(kContext, inputs - begin), begin == 0 ? 0 : kStride});
  }
}

neural::Batch make_batch(std::span<const Window> windows, std::size_t event_count) {
  const auto boundary = static_cast<std::int64_t>(event_count);
  neural::Batch batch;
  for (const Window& window : windows) batch.length = std::max(batch.length, window.length);
  for (const Window& window : windows) {
    const TraceView events = window.piece.events;
    for (std::size_t i = 0; i < batch.length; ++i) {
      const std::size_t at = window.begin + i;
      const bool inside = i < window.length;
      batch.inputs.push_back(inside && at > 0 ? static_cast<std::int64_t>(events[at - 1])
                                              : boundary);
      std::int64_t target = window.piece.ends ? boundary : neural::kNoTarget;
      if (at < events.size()) target = static_cast<std::int64_t>(events[at]);
      batch.targets.push_back(inside && i >= window.overlap ? target : neural::kNoTarget);
    }
  }
  return batch;
}

/// Each distinct trace counts once, and a very long one no more than a few dozen short ones.
std::vector<Window> training_windows(const Corpus& corpus, Random& random) {
  const std::size_t most_per_trace = std::max<std::size_t>(32, 4096 / corpus.size());
  std::vector<Window> windows;
  std::vector<Window> of_trace;
  for (const TraceId trace : corpus.traces()) {
    const Piece piece = first_piece(corpus[trace]);
    if (piece.events.empty()) continue;
    of_trace.clear();
    add_windows(piece, of_trace);
    std::span later = std::span(of_trace).subspan(1);
    random.shuffle(later);
    of_trace.resize(std::min(of_trace.size(), most_per_trace));
    windows.insert(windows.end(), of_trace.begin(), of_trace.end());
  }
  // A last window that holds nothing but a gap has no target.
  std::erase_if(windows, [](const Window& window) {
    return !window.piece.ends && window.begin + window.overlap == window.piece.events.size();
  });
  return windows;
}

bool resume(neural::Network& network, const Checkpoint& checkpoint, const Alphabet& alphabet) {
  std::vector<std::int64_t> old_tokens;
  for (const std::string& name : alphabet.names()) {
    const auto old = checkpoint.events.find(name);
    old_tokens.push_back(old ? static_cast<std::int64_t>(*old) : neural::kNoTarget);
  }
  old_tokens.push_back(static_cast<std::int64_t>(checkpoint.events.size()));
  return network.resume(checkpoint.weights, old_tokens.back() + 1, old_tokens);
}

}  // namespace

Predictor::Predictor(const Corpus& corpus, std::uint64_t seed, Checkpoint* checkpoint)
    : event_count_(corpus.alphabet.size()) {
  const auto make_network = reinterpret_cast<neural::Factory>(
      load_module_symbol("libheddle_neural.so", neural::kFactoryName));
  network_.reset(make_network(event_count_ + 1, kContext, seed));

  Random random(seed);
  std::vector<Window> windows = training_windows(corpus, random);
  std::size_t tokens = 0;
  for (const Window& window : windows) tokens += window.length;
  const bool is_resumed = checkpoint != nullptr && resume(*network_, *checkpoint, corpus.alphabet);
  const std::size_t steps =
      std::clamp(kEpochs * tokens / kBatchTokens, kFewestSteps, kMostSteps) / (is_resumed ? 3 : 1);

  for (std::size_t step = 0; step < steps; ++step) {
    std::vector<Window> drawn;
    for (std::size_t size = 0; size < std::min(kBatchTokens, 2 * tokens);
         size += drawn.back().length) {
      drawn.push_back(windows[random.below(windows.size())]);
    }
    const double progress = static_cast<double>(step) / static_cast<double>(steps);
    network_->train(make_batch(drawn, event_count_),
                    kLearningRate * std::min(1.0, 2 * (1 - progress)));
  }
  if (checkpoint != nullptr) *checkpoint = {corpus.alphabet, network_->weights()};
}

std::vector<std::vector<float>> Predictor::predict(std::span<const Piece> pieces) {
  const std::size_t width = event_count_ + 1;
  std::vector<Window> windows;
  for (const Piece& piece : pieces) add_windows(piece, windows);

  std::vector<std::vector<float>> rows;
  constexpr std::size_t kWindowsAtOnce = 64;
  for (std::size_t first = 0; first < windows.size(); first += kWindowsAtOnce) {
    const auto group =
        std::span(windows).subspan(first, std::min(kWindowsAtOnce, windows.size() - first));
    const neural::Batch batch = make_batch(group, event_count_);
    const std::vector<float> chances = network_->predict(batch);
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (group[i].begin == 0) rows.emplace_back();
      const float* const row = &chances[i * batch.length * width];
      std::transform(row + group[i].overlap * width, row + group[i].length * width,
                     std::back_inserter(rows.back()),
                     [](float natural) { return natural * std::numbers::log10e_v<float>; });
    }
  }
  return rows;
}

}  // namespace heddle
