#include "monitor/trace_checker.h"

#include "monitor/explain.h"

namespace heddle {

void TraceChecker::check(const ReadTrace& read, std::uint64_t objects) {
  const TraceView trace = read.events;
  std::vector<Fault> faults = monitor_.judge(trace);
  Timekeeper::Running running;
  timekeeper_.advance(monitor_, trace, read.times, 0, running, faults);
  if (faults.empty()) return;

  Trace key(trace.begin(), trace.end());
  for (const Fault& fault : faults) {
    if (fault.deadline) key.push_back(static_cast<EventId>(Alphabet::kMaxEvents + *fault.deadline));
  }
  const auto [number, is_new] = faulty_traces_.insert(key);
  if (is_new) {
    std::vector<Finding>& findings = faulty_.emplace_back().findings;
    for (const auto& [fault, count] : tally<EventId>(faults, trace)) {
      findings.push_back(explain(monitor_, trace, fault, [&](std::size_t at) {
        return Origin{{read.where.file, read.lines.empty() ? read.where.line : read.lines[at]}};
      }));
      findings.back().count = count;
    }
  }
  faulty_[number].objects += objects;
}

FindingList TraceChecker::findings() const {
  FindingList findings;
  for (const Faulty& faulty : faulty_) {
    for (Finding finding : faulty.findings) {
      finding.count *= faulty.objects;
      findings.add(std::move(finding));
    }
  }
  return findings;
}

}  // namespace heddle
