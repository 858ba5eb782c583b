#pragma once

#include <functional>

#include "monitor/monitor.h"

namespace heddle {

/// Where an event of a trace came from: a call site, or a line of a trace file.
struct Origin {
  Location where;
  std::string function;
};
using OriginOf = std::function<Origin(std::size_t position)>;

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
