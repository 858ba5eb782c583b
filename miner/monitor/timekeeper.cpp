#include "monitor/timekeeper.h"

#include <bit>

namespace heddle {

void Timekeeper::learn_new_events(const Monitor& monitor) {
  while (effects_.size() < monitor.alphabet().size()) {
    const std::string& name = monitor.alphabet().names()[effects_.size()];
    Effect& effect = effects_.emplace_back();
    if (std::ranges::count(monitor.changed_calls(), function_of(name)) > 0) {
      effect.meets = ~0U;
      continue;
    }
    for (std::uint32_t bit = 1; const Deadline& deadline : monitor.model().deadlines) {
      effect.starts |= deadline.starts_at(name) ? bit : 0;
      effect.meets |= deadline.is_met_by(name) ? bit : 0;
      bit <<= 1;
    }
  }
}

void Timekeeper::advance(const Monitor& monitor, TraceView trace, Times times, std::size_t offset,
                         Running& running, std::vector<Fault>& faults) {
  const std::vector<Deadline>& deadlines = monitor.model().deadlines;
  if (deadlines.empty() || times.empty()) return;
  learn_new_events(monitor);
  running.resize(deadlines.size(), kNoTime);
  std::uint32_t armed = 0;
  for (std::size_t i = 0; i < running.size(); ++i) armed |= running[i] != kNoTime ? 1U << i : 0;

  const std::size_t of_order = faults.size();
  for (std::size_t i = 0, fault = 0; i < trace.size(); ++i) {
    const bool has_time = trace[i] != kGap && times[i] != kNoTime;
    for (std::uint32_t rest = has_time ? armed : 0; rest != 0; rest &= rest - 1) {
      const auto number = static_cast<std::uint32_t>(std::countr_zero(rest));
      const Micros waited = times[i] - running[number];
      if (waited <= deadlines[number].within) continue;
      faults.push_back({.kind = FindingKind::kViolation,
                        .position = offset + i,
                        .deadline = number,
                        .waited = waited});
      armed &= ~(1U << number);
    }
    const bool is_fault = fault < of_order && faults[fault].position == offset + i;
    if (is_fault || trace[i] == kGap) {
      armed = 0;
      if (is_fault && faults[fault].object_was_finished &&
          faults[fault].kind == FindingKind::kViolation)
        break;
      fault += is_fault ? 1 : 0;
      continue;
    }
    const auto [starts, meets] = effects_[index(trace[i])];
    armed &= ~meets;
    for (std::uint32_t rest = has_time ? starts & ~armed : 0; rest != 0; rest &= rest - 1)
      running[std::countr_zero(rest)] = times[i];
    armed |= has_time ? starts : 0;
  }
  for (std::size_t i = 0; i < running.size(); ++i)
    running[i] = (armed >> i & 1) != 0 ? running[i] : kNoTime;
}

}  // namespace heddle
