// The probes around each described call. Each has a short path for a call that is not nested, on a
// ring that is free and has room, and a general one for everything else.

#include <csignal>

#include "runtime/attach.h"
#include "runtime/live_objects.h"
#include "runtime/ring_writer.h"
#include "runtime/rings.h"
#include "runtime/sampling.h"
#include "runtime/system.h"
#include "runtime/threads.h"

namespace heddle::runtime {
namespace {

using wire::kNoObject;
using wire::OpenCall;
using wire::Phase;
using wire::Record;
using wire::Ring;

/// In `Ring::busy`: a vfork child is borrowing this thread's memory.
constexpr std::uintptr_t kMuted = 1;
constexpr std::uintptr_t kEveryFrame = ~std::uintptr_t{0};

thread_local Slot* this_slot;

Ring* own_ring() { return this_slot != nullptr ? this_slot->ring : nullptr; }

Phase phase_of(std::uint64_t token) { return Record{0, token}.phase(); }
std::uint32_t depth_of(std::uint64_t token) { return Record{0, token}.outcome(); }

bool needs_care(const Ring& ring) {
  return (ring.alarm->load(kRelaxed) & (wire::kGone | wire::kTakeCare)) != 0;
}
bool has_collector(const Ring& ring) { return (ring.alarm->load(kRelaxed) & wire::kGone) == 0; }

/// A drop takes no number. It leaves a mark that the counter's next record carries.
void drop(std::uint64_t object, bool is_call = true) {
  wire::Header* const header = this_process()->session->header;
  if (header == nullptr) return;
  require_numbers(*this_process()->session);
  if (is_call) ++header->dropped;
  if (object != kNoObject) wire::counters_of(*header)[wire::stripe_of(object)].value |= 1;
}

/// False if the record must be dropped.
bool make_room(Ring& ring) {
  // Many threads that wake often would take the processor from the collector that they wait for.
  constexpr long kLongestPause = 2'000'000;
  constexpr unsigned kPausesPerCheck = 64;
  Process& process = *this_process();
  const KeepErrno keep;
  long pause = kShortestPause;
  for (unsigned pauses = 1;; ++pauses) {
    // Some room is held back, so that every announced call can always be closed.
    ring.limit = ring.head.load(std::memory_order_acquire) + ring.mask - wire::kMaxOpenCalls;
    if (!process.waits_when_full || process.session->has_given_up) return has_room(ring);
    if (ring.tail.load(kRelaxed) + ring.mask / 8 < ring.limit) return true;
    if (!has_collector(ring) || (pauses % kPausesPerCheck == 0 && !collector_is_there(process))) {
      give_up(process);
      return false;
    }
    sleep_for(pause);
    if (pause < kLongestPause) pause *= 2;
  }
}

bool write_or_drop(Ring& ring, std::uint64_t object, std::uint64_t word) {
  if (object == kNoObject) return false;
  const Phase phase = phase_of(word);
  // A dropped announcement is counted when its call returns.
  const bool is_call = phase == Phase::kWhole || phase == Phase::kLeave;
  if (!has_collector(ring) && this_process()->session->header == nullptr) {
    if (is_call) ++ring.missed;
    return true;
  }
  if (!has_collector(ring) || (phase != Phase::kLeave && !has_room(ring) && !make_room(ring))) {
    drop(object, is_call);
    return false;
  }
  write_record(ring, object, word);
  return true;
}

void blur(Ring& ring, std::uint64_t object, std::uint64_t word) {
  write_or_drop(ring, object, wire::with_phase(word, Phase::kBlur));
}

bool traces_all(const Ring& ring) { return ring.header == nullptr || ring.header->sampling == 1; }

bool is_traced(Ring& ring, const OpenCall& call, std::uint64_t object) {
  if ((call.traits & wire::trait::kCreates) == 0 || traces_all(ring))
    return (call.traits & wire::trait::kNotSampled) == 0;
  return object != kNoObject && choose(ring, object, call.traits);
}

void close_innermost(Ring& ring, std::uint64_t object, std::uint8_t outcome) {
  const std::uint32_t depth = ring.depth.load(kRelaxed) - 1;
  const OpenCall& call = ring.open[depth];
  if ((call.traits & wire::trait::kCarriedOver) != 0) {
    drop(object);
  } else if ((call.traits & wire::trait::kLocks) != 0 && outcome == wire::code::kUnfinished) {
    // A cancelled wait may or may not hold the lock.
    blur(ring, object, call.token);
  } else if (is_traced(ring, call, object)) {
    write_or_drop(ring, object, wire::with_outcome(call.token, outcome));
  }
  ring.depth.store(depth, kRelaxed);
}

/// Closes the innermost calls for as long as `was_left` says that a jump has left them.
template <class Predicate>
void abandon_calls(Ring& ring, Predicate was_left) {
  while (ring.depth.load(kRelaxed) > 0) {
    const OpenCall& call = ring.open[ring.depth.load(kRelaxed) - 1];
    if (!was_left(call)) return;
    close_innermost(ring, call.object, wire::code::kUnfinished);
  }
}

/// Frees a ring whose probes and calls at `frame` or deeper are known to be over.
void unwind_to(Ring* ring, std::uintptr_t frame) {
  if (ring == nullptr || ring->busy.load(kRelaxed) > frame) return;
  mark_busy(*ring, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
  abandon_calls(*ring, [&](const OpenCall& call) { return call.frame <= frame; });
  clear_busy(*ring);
}

/// Calls that began while there was one thread were not announced, so this thread's calls could
/// overlap them unseen.
void blur_unannounced_calls(Ring& own, const Ring& first) {
  mark_busy(own, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
  const std::uint32_t depth = first.depth.load(std::memory_order_acquire);
  for (std::uint32_t i = 0; i < depth; ++i) {
    const OpenCall call = first.open[i];
    if (phase_of(call.token) == Phase::kWhole &&
        (call.traits & (wire::trait::kCreates | wire::trait::kLocks)) == 0) {
      blur(own, call.object, call.token);
    }
  }
  clear_busy(own);
}

void follow_collector(Ring& ring) {
  Process& process = *this_process();
  keep_attached(process);
  const wire::Header* const header = process.session->header;
  if (header == nullptr || header == ring.header) return;
  const KeepErrno keep;
  const Lock lock(process);
  move_ring(*process.session, ring);
}

/// Null if this thread cannot be traced.
Slot* own_slot() {
  if (own_ring() != nullptr) return this_slot;
  Process* const process = this_process();
  if (process == nullptr) return nullptr;
  keep_attached(*process);
  if (process->session->has_given_up) return nullptr;
  process->has_made_calls = true;
  const Claim claim = claim_slot(*process);
  if (claim.is_new_thread) {
    follow_collector(*claim.slot->ring);
    unwind_to(claim.slot->ring, kEveryFrame);
    unwind_to(claim.slot->handler_ring, kEveryFrame);
    blur_unannounced_calls(*claim.slot->ring, *process->session->slots->items[0].ring);
  }
  this_slot = claim.slot;
  return this_slot;
}

bool is_on_signal_stack() {
  const KeepErrno keep;
  stack_t stack{};
  syscall(SYS_sigaltstack, nullptr, &stack);
  return (stack.ss_flags & SS_ONSTACK) != 0;
}

/// A busy ring means that this is a signal handler, unless the probe that marked it was at this
/// frame or deeper: then a handler jumped out of it. Frames on another stack do not compare.
bool is_free(const Ring& ring, std::uintptr_t frame) {
  const std::uintptr_t holder = ring.busy.load(kRelaxed);
  if (holder == 0) return true;
  return holder <= frame && !is_on_signal_stack();
}

/// A ring marked busy, or null.
Ring* acquire_ring(std::uintptr_t frame) {
  Slot* const slot = own_slot();
  if (slot == nullptr) return nullptr;
  Ring* ring = slot->ring;
  if (!is_free(*ring, frame)) {
    ring = slot->handler_ring;
    if (ring == nullptr) ring = add_handler_ring(*this_process(), *slot);
    if (ring == nullptr || !is_free(*ring, frame)) return nullptr;
  }
  if (needs_care(*ring)) follow_collector(*ring);
  mark_busy(*ring, frame);
  return ring;
}

/// With several threads a call is numbered before it starts: a destroy must precede the reuse of
/// its address, and overlaps must show. A create acquires its object, so it is numbered after.
bool must_announce(std::uint64_t object, std::uint32_t traits) {
  return !has_one_thread() && object != kNoObject &&
         (traits & (wire::trait::kCreates | wire::trait::kLocks)) == 0;
}

inline std::uint64_t push_call(Ring& ring, std::uint32_t depth, OpenCall call) {
  call.token |= depth;
  ring.open[depth] = call;
  ring.depth.store(depth + 1, std::memory_order_release);
  return call.token;
}

/// Returns the token, or 0 for a call that the API makes on itself.
std::uint64_t open_call(Ring& ring, OpenCall call) {
  // A call cannot be nested in one that is deeper on the stack, nor in itself.
  abandon_calls(ring, [&](const OpenCall& outer) {
    return (outer.frame < call.frame && !is_on_signal_stack()) ||
           (outer.frame == call.frame &&
            Record{0, outer.token}.site() == Record{0, call.token}.site());
  });
  const std::uint32_t depth = ring.depth.load(kRelaxed);
  for (std::uint32_t i = 0; i < depth; ++i) {
    const OpenCall& outer = ring.open[i];
    if (((outer.traits ^ call.traits) & wire::trait::kProtocolMask) != 0) continue;
    if (outer.object == kNoObject) {
      if ((outer.traits & wire::trait::kCreates) != 0) call.token |= 1ULL << wire::kInnerShift;
    } else if (outer.object == call.object && (call.traits & wire::trait::kKeptWhenNested) == 0) {
      // Left out, a destroy would pass for a leak.
      if ((call.traits & ~outer.traits & wire::trait::kDestroys) != 0) {
        blur(ring, call.object, call.token);
      }
      return 0;
    }
  }
  bool tracked = depth < wire::kMaxOpenCalls;
  if (!tracked) {
    drop(call.object, false);
  } else if (!traces_all(ring) && !is_sampled(*ring.header, call.object, call.traits)) {
    call.traits |= wire::trait::kNotSampled;
  } else if (must_announce(call.object, call.traits)) {
    tracked = write_or_drop(ring, call.object, wire::with_phase(call.token, Phase::kEnter));
    call.token = wire::with_phase(call.token, Phase::kLeave);
  }
  return tracked ? push_call(ring, depth, call) : wire::with_phase(call.token, Phase::kBlur);
}

[[gnu::noinline]] std::uint64_t enter_in_general(wire::Module& module, std::uint64_t call,
                                                 std::uint64_t object, std::uint32_t traits,
                                                 std::uintptr_t frame) {
  if (own_ring() != nullptr && own_ring()->busy.load(kRelaxed) == kMuted) return 0;
  if (module.first_site == wire::kUnregistered) heddle_register_v2(&module);
  const std::uint64_t first_site = module.first_site;
  if (first_site == wire::kOff) return 0;
  if (this_process()->session->has_given_up) {
    module.first_site = wire::kOff;
    return 0;
  }
  const std::uint64_t word = call + (first_site << wire::kSiteShift);
  Ring* const ring = acquire_ring(frame);
  if (ring == nullptr) {
    drop(object, false);
    return wire::with_phase(word, Phase::kBlur);
  }
  const std::uint64_t token = open_call(*ring, {object, word, frame, traits});
  clear_busy(*ring);
  return token;
}

bool is_open(const Ring& ring, std::uint64_t token, std::uintptr_t frame) {
  const std::uint32_t depth = depth_of(token);
  return depth < ring.depth.load(kRelaxed) && ring.open[depth].token == token &&
         ring.open[depth].frame == frame;
}

void send_values(const std::int64_t* values, std::uint32_t count, std::uint64_t token,
                 std::uint64_t object, std::uintptr_t frame) {
  Ring* const ring = acquire_ring(frame);
  if (ring == nullptr) return;
  // Whether a create is sampled is decided only after this.
  const bool is_wanted =
      is_open(*ring, token, frame) &&
      (ring->open[depth_of(token)].traits & (wire::trait::kCreates | wire::trait::kNotSampled)) !=
          wire::trait::kNotSampled;
  for (std::uint32_t i = 0; i < count && is_wanted; ++i) {
    const std::int64_t value = values[i];
    const auto bits = static_cast<std::uint64_t>(value);
    if (value != static_cast<std::int32_t>(value))
      write_or_drop(*ring, object, wire::kValueBits | wire::kUpperHalf | bits >> 32);
    write_or_drop(*ring, object, wire::kValueBits | static_cast<std::uint32_t>(bits));
  }
  clear_busy(*ring);
}

[[gnu::noinline]] void leave_in_general(std::uint64_t token, std::uint64_t object,
                                        std::uint8_t outcome, std::uintptr_t frame) {
  Ring* const ring = acquire_ring(frame);
  if (ring == nullptr) {
    if (object != kNoObject) drop(object);
    return;
  }
  if (is_open(*ring, token, frame)) {
    abandon_calls(*ring,
                  [&](const OpenCall& call) { return depth_of(call.token) > depth_of(token); });
    close_innermost(*ring, object, outcome);
  } else {
    // It was dropped, or it began before a fork or on another fiber's stack.
    blur(*ring, object, token);
    if (object != kNoObject && phase_of(token) == Phase::kBlur) drop(kNoObject);
  }
  clear_busy(*ring);
}

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;
namespace wire = heddle::wire;

std::uint64_t heddle_enter_v2(wire::Module* module, std::uint64_t call, std::uint64_t object,
                              std::uint32_t traits) {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const std::uint32_t first_site = module->first_site.load(std::memory_order_acquire);
  Ring* const ring = own_ring();
  if (ring == nullptr || (ring->busy.load(kRelaxed) | ring->depth.load(kRelaxed)) != 0 ||
      first_site == wire::kUnregistered || first_site == wire::kOff ||
      (!has_one_thread() && !has_room(*ring)) || needs_care(*ring)) [[unlikely]] {
    return enter_in_general(*module, call, object, traits, frame);
  }
  mark_busy(*ring, frame);
  std::uint64_t word = call + (std::uint64_t{first_site} << wire::kSiteShift);
  if (must_announce(object, traits)) {
    write_record(*ring, object, word | wire::phase_bits(Phase::kEnter));
    word |= wire::phase_bits(Phase::kLeave);
  }
  push_call(*ring, 0, {object, word, frame, traits});
  clear_busy(*ring);
  return word;
}

void heddle_leave_v2(std::uint64_t token, std::uint64_t object, std::uint32_t outcome) {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  Ring* const ring = own_ring();
  if (ring == nullptr || outcome == wire::code::kUnfinished || ring->busy.load(kRelaxed) != 0 ||
      ring->depth.load(kRelaxed) != 1 || ring->open[0].token != token ||
      ring->open[0].frame != frame || object == kNoObject || !has_room(*ring) ||
      needs_care(*ring) || (ring->open[0].traits & wire::trait::kCarriedOver) != 0) [[unlikely]] {
    leave_in_general(token, object, static_cast<std::uint8_t>(outcome), frame);
    return;
  }
  mark_busy(*ring, frame);
  write_record(*ring, object, token | outcome);
  ring->depth.store(0, kRelaxed);
  clear_busy(*ring);
}

void heddle_sample_v2(wire::Sample* sample, std::uint32_t count, std::uint64_t token,
                      std::uint64_t object) {
  unpin(*sample);
  send_values(sample->values.data(), count, token, object,
              reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
}

std::int64_t heddle_now_v2() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

void heddle_value_v2(std::uint64_t token, std::uint64_t object, std::int64_t value) {
  send_values(&value, 1, token, object,
              reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
}

void heddle_resume_v2(std::uint32_t in_vfork_child) {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (in_vfork_child != 0) {
    if (Ring* const ring = own_ring()) ring->busy.store(kMuted, kRelaxed);
  } else if (Slot* const slot = own_slot()) {
    if (!is_free(*slot->ring, frame) && slot->ring->busy.load(kRelaxed) != kMuted) return;
    unwind_to(slot->handler_ring, kEveryFrame);
    unwind_to(slot->ring, frame);
  }
}

std::uint64_t heddle_thread_v2() {
  const Slot* const slot = own_slot();
  return slot != nullptr ? slot->serial : kNoObject;
}
