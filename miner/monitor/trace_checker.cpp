#include "monitor/trace_checker.h"

#include "monitor/explain.h"

namespace heddle {

void TraceChecker::check(TraceView trace, const Location& where, std::uint64_t objects) {
  std::vector<Fault> faults = monitor_.judge(trace);
  if (!faults.empty() && index(faulty_traces_.add(trace, objects)) == faulty_.size()) {
    faulty_.push_back({where, std::move(faults)});
  }
}

FindingList TraceChecker::findings() const {
  FindingList findings;
  for (const TraceId trace : faulty_traces_.traces()) {
    const Faulty& faulty = faulty_[index(trace)];
    for (const Fault& fault : faulty.faults) {
      Finding finding = explain(monitor_, faulty_traces_[trace], fault,
                                [&](std::size_t) { return Origin{faulty.where}; });
      finding.count = faulty_traces_.objects(trace);
      findings.add(std::move(finding));
    }
  }
  return findings;
}

}  // namespace heddle
