#pragma once

#include <chrono>

#include "service/fleet/messages.h"
#include "service/registry.h"

namespace heddle {

/// Gathers one protocol's traces and findings on a host, and decides when a batch is worth its
/// bytes. What the learned model lacks goes within a second. Of the rest, only a sample ever goes.
class Outbox {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Outbox(Track& track) : track_(track) {}

  void add(const Material& material);
  void add(Finding finding);

  /// Without its sender and number. With `is_last`, whatever there is.
  std::optional<Batch> take(Clock::time_point now, bool is_last);

 private:
  Track& track_;
  Material usual_;
  Material surprising_;
  FindingList findings_;
  std::set<std::string> sent_findings_;
  bool has_new_finding_ = false;
  std::uint64_t sent_events_ = 0;
  std::size_t sent_steps_ = 0;
  Clock::time_point sent_at_;

  /// Doubles while surprises go on and the model stays, as with a fault that is never learned.
  Clock::duration patience_{};
  std::shared_ptr<const Model> model_;
};

}  // namespace heddle
