#pragma once

#include <functional>
#include <map>

#include "monitor/monitor.h"

namespace heddle {

/// Where an event of a trace came from: a call site, or a line of a trace file.
struct Origin {
  Location where;
  std::string function;
};
using OriginOf = std::function<Origin(std::size_t position)>;

/// The first of each group of faults that are alike, with the group's size. A trace that never ends
/// repeats its faults, and to explain one takes long.
template <class Step>
std::vector<std::pair<Fault, std::uint64_t>> tally(std::span<const Fault> faults,
                                                   std::span<const Step> trace) {
  std::vector<std::pair<Fault, std::uint64_t>> groups;
  std::map<std::tuple<Step, FindingKind, std::optional<std::uint32_t>>, std::size_t> positions;
  for (const Fault& fault : faults) {
    const Step step =
        fault.position < trace.size() ? trace[fault.position] : static_cast<Step>(kGap);
    const auto [entry, is_new] =
        positions.try_emplace({step, fault.kind, fault.deadline}, groups.size());
    if (is_new) groups.emplace_back(fault, 0);
    ++groups[entry->second].second;
  }
  return groups;
}

/// Puts a fault into words, with the rule of the model that it breaks.
Finding explain(const Monitor& monitor, TraceView trace, const Fault& fault,
                const OriginOf& origin);

/// The finding for a trace that mining left out of the monitor's model for what it did at
/// `position`.
Finding explain_deviation(Monitor& monitor, TraceView trace, std::size_t position,
                          const OriginOf& origin);

/// The finding for a destroy, at `position`, of an object whose children are still alive.
Finding explain_orphans(const Monitor& monitor, TraceView trace, std::size_t position,
                        const OriginOf& origin);

/// The finding for the call that follows the destroy at `destroyed_at`. It needs no model, but
/// quotes the rule of one that is given.
Finding explain_use_after_destroy(const Monitor& monitor, TraceView trace, std::size_t destroyed_at,
                                  const OriginOf& origin);

}  // namespace heddle
