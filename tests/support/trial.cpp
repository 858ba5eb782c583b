#include "support/trial.h"

#include "automata/accuracy.h"
#include "monitor/monitor.h"
#include "support/scripts.h"

namespace heddle::testing {

double f_measure(const Model& mined, const Model& reference) {
  Alphabet both = mined.alphabet;
  both.adopt(reference.alphabet);
  return 100 * compare(dfa_over(mined, both), dfa_over(reference, both)).f();
}

Trial::Trial(const Model& reference, Habits habits, std::size_t traces, double faulty_share,
             std::uint64_t seed, std::size_t scripts)
    : protocol(reference),
      random(seed),
      clients(Clients(reference, habits, random)),
      strangers(clients) {
  if (scripts > 0) {
    constexpr std::size_t kStrangers = 100;
    clients = Scripts(protocol, clients, scripts, random);
    strangers = Scripts(protocol, strangers, kStrangers, random);
  }
  const auto faults = static_cast<std::size_t>(faulty_share * static_cast<double>(traces));
  for (std::size_t i = 0; i < traces; ++i) {
    const bool is_faulty = i >= traces - faults;
    Trace trace = is_faulty ? with_fault(clients, protocol, random) : clients(random);
    for (EventId& event : trace) event = corpus.alphabet.intern(protocol.alphabet.name(event));
    const TraceId id = corpus.add(trace);
    if (is_faulty) faulty.push_back(id);
  }
}

Alarms measure_alarms(const Model& mined, Trial& trial, std::size_t traces) {
  Monitor monitor(mined);
  const std::vector<EventId> mapping = monitor.alphabet().adopt(trial.protocol.alphabet);
  const double one = 1 / static_cast<double>(traces);
  Alarms alarms{};
  for (std::size_t i = 0; i < traces; ++i) {
    const auto correct = monitor.judge(translate(trial.strangers(trial.random), mapping));
    const auto faulty =
        monitor.judge(translate(with_fault(trial.clients, trial.protocol, trial.random), mapping));
    const auto fails = [](const Fault& fault) { return fault.kind != FindingKind::kNovel; };
    const auto violates = [](const Fault& fault) { return fault.kind == FindingKind::kViolation; };
    if (std::ranges::any_of(correct, fails)) alarms.false_violations += one;
    if (!faulty.empty()) alarms.noticed += one;
    if (std::ranges::any_of(faulty, violates)) alarms.violations += one;
  }
  return alarms;
}

Reports count_reports(const Mined& mined, const Trial& trial) {
  double reported = 0;
  double rightly = 0;
  for (const Deviation& deviation : mined.deviations) {
    reported += static_cast<double>(trial.corpus.objects(deviation.trace));
    rightly += static_cast<double>(std::ranges::count(trial.faulty, deviation.trace));
  }
  const auto faulty = static_cast<double>(trial.faulty.size());
  return {rightly / faulty,
          (reported - rightly) / (static_cast<double>(trial.corpus.object_count()) - faulty)};
}

}  // namespace heddle::testing
