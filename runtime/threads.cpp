// Gives threads their rings. A thread's end goes unnoticed until a later thread needs a ring, so no
// destructor is registered that could outlive an unloaded library.

#include "runtime/threads.h"

#include "runtime/rings.h"
#include "runtime/system.h"

namespace heddle::runtime {
namespace {

/// Each check is a system call. A few for each new thread keep up with those that end.
constexpr std::size_t kChecksPerThread = 16;

Slot* find_dead_thread(Slots& slots) {
  const long process_id = syscall(SYS_getpid);
  for (std::size_t i = 0; i < slots.count && i < kChecksPerThread; ++i) {
    Slot& slot = slots.items[slots.next_to_check++ % slots.count];
    if (syscall(SYS_tgkill, process_id, slot.thread_id, 0) != 0 && errno == ESRCH) return &slot;
  }
  return nullptr;
}

}  // namespace

Claim claim_slot(Process& process) {
  const KeepErrno keep;
  const Lock lock(process);
  // A fresh table after a fork: the forking thread still points into its parent's, which stays
  // empty.
  if (process.session->slots == nullptr) process.session->slots = allocate_wiped_on_fork<Slots>();
  if (process.session->slots == nullptr) return {};
  Slots& slots = *process.session->slots;

  const long thread_id = syscall(SYS_gettid);
  for (std::size_t i = 0; i < slots.count; ++i) {
    if (slots.items[i].thread_id == thread_id) return {&slots.items[i], false};
  }
  Slot* slot = find_dead_thread(slots);
  if (slot == nullptr) {
    wire::Ring* const ring = add_ring(*process.session);
    if (ring == nullptr) return {};
    slot = &slots.items[slots.count++];
    slot->ring = ring;
  }
  slot->thread_id = thread_id;
  slot->serial = ++slots.threads_seen;
  return {slot, true};
}

wire::Ring* add_handler_ring(Process& process, Slot& slot) {
  const KeepErrno keep;
  const Lock lock(process);
  if (slot.handler_ring == nullptr) slot.handler_ring = add_ring(*process.session);
  return slot.handler_ring;
}

}  // namespace heddle::runtime
