#include "monitor/trace_checker.h"

#include "monitor/explain.h"

namespace heddle {

void TraceChecker::check(const ReadTrace& read, std::uint64_t objects) {
  constexpr std::size_t kMostPlaced = 10'000;
  const TraceView trace = read.events;
  std::vector<Fault> faults = monitor_.judge(trace);
  Timekeeper::Running running;
  timekeeper_.advance(monitor_, trace, read.times, 0, running, faults);
  if (faults.empty()) return;

  Trace key(trace.begin(), trace.end());
  for (const Fault& fault : faults) {
    if (fault.deadline) key.push_back(static_cast<EventId>(Alphabet::kMaxEvents + *fault.deadline));
  }
  const auto explained = [&](const Fault& fault, std::uint64_t count) {
    Finding finding = explain(monitor_, trace, fault, [&](std::size_t at) {
      return Origin{{read.where.file, read.lines.empty() ? read.where.line : read.lines[at]}};
    });
    finding.count = count;
    return finding;
  };
  if (finding_count_ >= kMostPlaced && !faulty_traces_.find(key)) {
    for (const Fault& fault : faults) {
      const auto [entry, is_new] =
          further_.try_emplace({fault.position < trace.size() ? trace[fault.position] : kGap,
                                fault.kind, fault.deadline});
      if (is_new) entry->second = explained(fault, 0);
      entry->second.count += objects;
    }
    return;
  }
  const auto [number, is_new] = faulty_traces_.insert(key);
  if (is_new) {
    std::vector<Finding>& findings = faulty_.emplace_back().findings;
    for (const auto& [fault, count] : tally<EventId>(faults, trace))
      findings.push_back(explained(fault, count));
    finding_count_ += findings.size();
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
  for (const auto& [key, finding] : further_) findings.add(finding);
  return findings;
}

}  // namespace heddle
