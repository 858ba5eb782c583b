#pragma once

// What the thread that drains shares with the others. No lock here is held for longer than it takes
// to move a pointer, so draining never waits.

#include <atomic>
#include <memory>
#include <mutex>
#include <set>

#include "engine/material.h"

namespace heddle {

struct Service {
  const std::string name;
  std::atomic<wire::Sampling> sampling = 1;
  std::atomic<std::uint64_t> lost_events;
  std::atomic<std::uint64_t> troubles;
  std::atomic<std::int64_t> processes;
};

/// What a protocol's objects are held to. It is replaced, never changed.
struct Standards {
  std::shared_ptr<const Model> learned;
  std::shared_ptr<const Model> enforced;
  std::set<std::pair<std::string, std::string>>
      accepted;  ///< Events, and the functions that made them.
};

/// One protocol of one service.
class Track {
 public:
  Track(Service& owner, std::string name) : service(owner), protocol(std::move(name)) {}

  std::shared_ptr<const Standards> standards() const {
    const std::scoped_lock lock(mutex_);
    return standards_;
  }
  void set_standards(Standards standards) {
    auto fresh = std::make_shared<const Standards>(std::move(standards));
    const std::scoped_lock lock(mutex_);
    standards_.swap(fresh);
  }

  /// Takes the transcriber's material, unless the last batch is still here.
  void offer(Transcriber& transcriber) {
    const std::scoped_lock lock(mutex_);
    if (!batch_ && transcriber.material.size() > 0) batch_ = transcriber.take();
  }
  std::optional<Material> take_batch() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(batch_, std::nullopt);
  }

  Service& service;
  const std::string protocol;
  std::atomic<std::uint64_t> events;
  std::atomic<std::int64_t> live_objects;
  std::atomic<bool> is_judged;  ///< Some model is enforced on it.

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Standards> standards_ = std::make_shared<const Standards>();
  std::optional<Material> batch_;
};

}  // namespace heddle
