#pragma once

#include <absl/container/flat_hash_map.h>

#include "collect/catalog.h"

namespace heddle {

/// What the slicer keeps only for an object that is timed or polled.
struct Annals {
  std::vector<Micros> times;  ///< For each step, up to the last that has one.

  enum class Poll : std::uint8_t { kSame, kChanged, kUnknown };

  /// Notes the event of an `on_change` call. `losses` counts the times that events were missed.
  Poll poll(const std::string& call, const std::string& event, std::uint32_t losses) {
    if (std::exchange(losses_, losses) != losses) polled_.clear();
    const auto [entry, is_first] = polled_.try_emplace(call, event);
    if (is_first) return losses > 0 ? Poll::kUnknown : Poll::kChanged;
    return std::exchange(entry->second, event) == event ? Poll::kSame : Poll::kChanged;
  }

 private:
  absl::flat_hash_map<std::string, std::string> polled_;
  std::uint32_t losses_ = 0;
};

/// Turns the counts of a clock that wraps at 32 bits into times that never go back.
class Odometer {
 public:
  Micros read(std::int64_t count, Micros tick) {
    if (tick == 0) return latest_ = std::max(latest_, count);
    const auto ticks = static_cast<std::uint32_t>(count);
    const auto passed = static_cast<std::int32_t>(ticks - count_.value_or(ticks));
    // An interrupt or a thread may get its later time in first.
    if (passed >= 0) {
      latest_ = std::min(latest_ + passed * tick, kEndOfTime);
      count_ = ticks;
    } else if (passed < -kFurthestBack) {
      count_ = ticks;
    }
    return latest_;
  }

 private:
  static constexpr std::int32_t kFurthestBack = 1 << 20;
  static constexpr Micros kEndOfTime = Micros{1} << 59;

  std::optional<std::uint32_t> count_;
  Micros latest_ = 0;
};

}  // namespace heddle
