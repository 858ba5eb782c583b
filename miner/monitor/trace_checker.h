#pragma once

#include "monitor/monitor.h"

namespace heddle {

/// Checks traces that have no call sites. Equal faulty traces give one set of findings, at the
/// place of the first; correct ones take no memory.
class TraceChecker {
 public:
  explicit TraceChecker(Model model) : monitor_(std::move(model)) {}

  /// The traces' events must come from here.
  Alphabet& alphabet() { return monitor_.alphabet(); }

  Monitor& monitor() { return monitor_; }
  void check(TraceView trace, const Location& where, std::uint64_t objects = 1);
  FindingList findings() const;

 private:
  struct Faulty {
    Location where;
    std::vector<Fault> faults;
  };

  Monitor monitor_;
  Corpus faulty_traces_;
  std::vector<Faulty> faulty_;
};

}  // namespace heddle
