#pragma once

#include "runtime/process.h"

namespace heddle::runtime {

/// Attaches if there is no collector, or no longer one, and it is time to try. Quick otherwise.
void keep_attached(Process& process);

/// Whether anyone will ever drain the rings again.
bool collector_is_there(const Process& process);

/// Ends tracing in this process, for good.
void give_up(Process& process);

}  // namespace heddle::runtime
