#pragma once

#include <sys/un.h>

#include "runtime/wire.h"

namespace heddle::runtime {

/// A thread's place in the session. It outlives the thread and is handed to a later one.
struct Slot {
  wire::Ring* ring;
  wire::Ring* handler_ring;  ///< For a signal handler that interrupts a probe.
  long thread_id;
  std::uint64_t serial;
};

struct Slots {
  std::array<Slot, wire::kMaxRings> items;
  std::size_t count;
  std::size_t next_to_check;
  std::uint64_t threads_seen;
  std::array<wire::Ring*, wire::kMaxRings> rings;
  std::size_t ring_count;
};

/// The connection to the collector. A fork wipes it, which also releases the lock.
struct Session {
  std::atomic<bool> locked;
  std::atomic<bool> has_given_up;
  std::atomic<wire::Header*> header;   ///< Null between collectors.
  std::atomic<std::int64_t> retry_at;  ///< In milliseconds: when to look for one, or for another.
  std::int64_t patience;
  std::size_t files_made;
  std::size_t max_rings;
  std::uint64_t missed;
  Slots* slots;
  std::atomic<struct LiveObjects*> live_objects;
};

/// What all copies of the runtime in a process share, and what a forked child starts from. It
/// holds no pointer into a copy, since any copy may be unloaded.
struct Process {
  Session* session;
  sockaddr_un address;
  unsigned address_bytes;
  wire::Secret secret;
  bool waits_when_full;

  wire::ServiceName service;
  wire::Sampling sampling;
  wire::Header* last_header;  ///< In a child that has not attached, its parent's.
  std::atomic<bool> has_made_calls;
  char* modules;  ///< A copy of each module's catalog, since the module may be unloaded.
  std::size_t modules_bytes;
  std::uint32_t next_site;
  std::atomic<std::int32_t> running_copies;
};

/// Null when the process is not traced.
Process* this_process();

/// Guards `Process` and `Session`. It blocks signals, so that no handler can wait for it.
class Lock {
 public:
  explicit Lock(Process& process);
  ~Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  Session& session_;
  std::uint64_t signal_mask_ = 0;
};

}  // namespace heddle::runtime
