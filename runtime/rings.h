#pragma once

// A ring keeps its address and its number for life. It begins in private memory, where it only
// follows the open calls, and its own thread moves it into each file in turn. So no pointer to it
// ever dangles, not even that of a probe which a signal has interrupted.
// The caller of each function but the first holds the lock.

#include "runtime/process.h"

namespace heddle::runtime {

/// Call it before anything that only numbers can put in order.
void require_numbers(const Session& session);

/// Null if there is no room for another.
wire::Ring* add_ring(Session& session);

/// Moves the calling thread's ring, which is not busy, into the session's file if it can.
void move_ring(Session& session, wire::Ring& ring);

/// The calls in all rings that no collector will ever see. Each is counted once.
std::uint64_t take_missed_calls(const Session& session);

void release_records(const Session& session, wire::Header& header);

}  // namespace heddle::runtime
