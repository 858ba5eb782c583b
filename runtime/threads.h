#pragma once

#include "runtime/process.h"

namespace heddle::runtime {

struct Claim {
  Slot* slot;          ///< Null if the process has no ring left.
  bool is_new_thread;  ///< Or else another copy of the runtime has met this thread.
};

/// Finds the calling thread's slot, or gives it a dead thread's or a new one.
Claim claim_slot(Process& process);

/// Null if there is no room for another ring.
wire::Ring* add_handler_ring(Process& process, Slot& slot);

}  // namespace heddle::runtime
