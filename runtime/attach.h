#pragma once

#include "runtime/process.h"

namespace heddle::runtime {

/// Attaches to the collector at the first call in each process. The caller holds the lock.
bool ensure_attached(Process& process);

/// Whether anyone will ever drain the rings again.
bool collector_is_there(const Process& process);

/// Ends tracing in this process, for good.
void detach(Process& process);

}  // namespace heddle::runtime
