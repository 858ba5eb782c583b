#pragma once

#include "monitor/monitor.h"

namespace heddle {

/// Holds timed events to a model's deadlines. One has passed when a later event says so. A gap or
/// a fault of order calls them all off, since the answer may have been missed.
class Timekeeper {
 public:
  /// For each deadline, when it began to run, or `kNoTime`. Empty at an object's start.
  using Running = std::vector<Micros>;

  /// `faults` are those that `monitor` found in the same stretch, which begins at `offset`.
  void advance(const Monitor& monitor, TraceView trace, Times times, std::size_t offset,
               Running& running, std::vector<Fault>& faults);

 private:
  /// A bit for each deadline.
  struct Effect {
    std::uint32_t starts = 0;
    std::uint32_t meets = 0;
  };

  void learn_new_events(const Monitor& monitor);

  std::vector<Effect> effects_;
};

}  // namespace heddle
