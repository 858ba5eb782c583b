#pragma once

#include <map>

#include "monitor/monitor.h"
#include "monitor/timekeeper.h"
#include "traces/trace_sink.h"

namespace heddle {

/// Checks traces that have no call sites. Equal faulty traces give one set of findings, at the
/// place of the first; correct ones take no memory. Once there are more findings than anyone reads,
/// further faults are told apart only by their event.
class TraceChecker {
 public:
  explicit TraceChecker(Model model) : monitor_(std::move(model)) {}

  /// The traces' events must come from here.
  Alphabet& alphabet() { return monitor_.alphabet(); }

  Monitor& monitor() { return monitor_; }
  void check(const ReadTrace& read, std::uint64_t objects = 1);
  FindingList findings() const;

 private:
  Monitor monitor_;
  Timekeeper timekeeper_;
  /// Each faulty trace, followed by the numbers of the deadlines that it missed.
  SequenceSet<EventId> faulty_traces_;
  struct Faulty {
    std::vector<Finding> findings;  ///< With their counts in one object.
    std::uint64_t objects = 0;
  };
  std::vector<Faulty> faulty_;
  std::size_t finding_count_ = 0;
  std::map<std::tuple<EventId, FindingKind, std::optional<std::uint32_t>>, Finding> further_;
};

}  // namespace heddle
