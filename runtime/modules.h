#pragma once

#include "runtime/process.h"

namespace heddle::runtime {

/// Writes the catalog of every module so far into a new file. The caller holds the lock.
bool publish_modules(const Process& process, wire::Header& header);

}  // namespace heddle::runtime
