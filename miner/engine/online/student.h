#pragma once

#include <chrono>
#include <map>

#include "engine/material.h"

namespace heddle {

/// Learns one protocol from a stream of batches, in bounded memory, and knows when mining again is
/// worth its cost. On a steady stream, that is ever more seldom.
class Student {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kMostSteps = 1'000'000;

  enum class Need : std::uint8_t {
    kNone,
    kThorough,  ///< With the Transformer, and reporting deviants.
    kQuick,     ///< There is behaviour that the model lacks.
  };

  /// `model` is the one that it last learned, if any.
  Student(std::string protocol, const Model* model, Material material = {}, Memory memory = {});

  void absorb(const Material& batch, Clock::time_point now);
  Need need(Clock::time_point now) const;
  /// A thorough round gives the deviants.
  Model study(Need need, MiningOptions options, FindingList& deviants);

  /// Since when a round has been called for.
  std::optional<Clock::time_point> behind_since() const { return behind_since_; }
  const Material& material() const { return material_; }
  const Memory& memory() const { return memory_; }

 private:
  struct Surprises {
    std::uint64_t count = 0;
    std::uint64_t when_studied = 0;
  };

  void thin();

  std::string protocol_;
  std::optional<Model> model_;
  Material material_;
  Memory memory_;
  /// By the event that the model did not allow, and the one before.
  std::map<std::pair<std::string, std::string>, Surprises> surprises_;
  bool has_tried_ = false;
  bool is_surprised_ = false;
  std::uint64_t objects_;
  std::uint64_t objects_studied_;
  std::size_t new_traces_ = 0;
  Clock::time_point last_batch_;
  std::optional<Clock::time_point> behind_since_;
};

}  // namespace heddle
