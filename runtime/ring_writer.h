#pragma once

// Writing to a ring that the caller has marked busy.

#include <sys/single_threaded.h>

#include "runtime/wire.h"

namespace heddle::runtime {

inline constexpr std::memory_order kRelaxed = std::memory_order_relaxed;

inline bool has_one_thread() { return __libc_single_threaded != 0; }

/// Keeps the compiler from moving memory accesses past a point where a signal could arrive.
inline void signal_fence() { std::atomic_signal_fence(std::memory_order_seq_cst); }

inline void mark_busy(wire::Ring& ring, std::uintptr_t frame) {
  ring.busy.store(frame, kRelaxed);
  signal_fence();
}

inline void clear_busy(wire::Ring& ring) {
  signal_fence();
  ring.busy.store(0, std::memory_order_release);
}

inline bool has_room(const wire::Ring& ring) { return ring.tail.load(kRelaxed) < ring.limit; }

/// The counter's value before this record: its number, and whether one was dropped before it.
inline std::uint32_t take_number(wire::Counter& counter) {
  std::uint32_t taken = 2;
#ifdef __x86_64__
  // One instruction, so atomic against signals, at a fifth of the cost of a locked one.
  if (has_one_thread()) {
    asm volatile("xaddl %0, %1" : "+r"(taken), "+m"(counter.value) : : "memory");
  } else
#endif
  {
    taken = counter.value.fetch_add(2, std::memory_order_acq_rel);
  }
  if ((taken & 1) != 0) [[unlikely]] {
    // If someone has taken a later number, a drop may lie after ours: leave the bit to them.
    std::uint32_t expected = taken + 2;
    counter.value.compare_exchange_strong(expected, expected - 1);
  }
  return taken;
}

/// The caller has made sure of room.
inline void write_record(wire::Ring& ring, std::uint64_t object, std::uint64_t word) {
  // The collector has read these lines since we last wrote them; win them back ahead of time.
  constexpr std::uint64_t kPrefetchRecords = 256;
  const std::uint64_t tail = ring.tail.load(kRelaxed);
  const std::uint64_t mask = ring.mask;
  wire::Record* const records = wire::records_of(ring);
  if (tail % 4 == 0) __builtin_prefetch(&records[(tail + kPrefetchRecords) & mask], 1);
  if (!ring.is_alone.load(kRelaxed) || !has_one_thread()) {
    if (ring.numbered_from.load(kRelaxed) == wire::kNever) [[unlikely]] {
      ring.is_alone.store(false, kRelaxed);
      ring.numbered_from.store(tail, kRelaxed);
    }
    word |= std::uint64_t{take_number(ring.counters[wire::stripe_of(object)])} << wire::kLostShift;
  }
  records[tail & mask] = {object, word};
  ring.tail.store(tail + 1, std::memory_order_release);
}

}  // namespace heddle::runtime
