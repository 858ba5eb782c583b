#include "runtime/rings.h"

#include "runtime/system.h"

namespace heddle::runtime {
namespace {

using wire::Ring;

std::uint64_t take_missed_calls(Ring& ring) {
  std::uint64_t missed = ring.missed.exchange(0);
  if (ring.header == nullptr || (ring.header->collector & wire::kGone) == 0) return missed;
  const std::uint64_t tail = ring.tail;
  for (std::uint64_t at = ring.head.exchange(tail); at < tail; ++at) {
    const wire::Phase phase = wire::records_of(ring)[at & ring.mask].phase();
    missed += phase == wire::Phase::kWhole || phase == wire::Phase::kLeave ? 1 : 0;
  }
  return missed;
}

}  // namespace

void require_numbers(const Session& session) {
  if (session.slots != nullptr && session.slots->ring_count > 0)
    session.slots->rings[0]->is_alone = false;
}

Ring* add_ring(Session& session) {
  Slots& slots = *session.slots;
  if (slots.ring_count == wire::kMaxRings) return nullptr;
  require_numbers(session);
  auto* const ring = reinterpret_cast<Ring*>(map_memory(
      wire::ring_bytes(slots.ring_count), MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1));
  if (ring == nullptr) return nullptr;
  ring->number = slots.ring_count;
  ring->no_collector = wire::kGone;
  ring->alarm = &ring->no_collector;
  return slots.rings[slots.ring_count++] = ring;
}

void move_ring(Session& session, Ring& ring) {
  wire::Header* const header = session.header;
  wire::Header* const old_header = ring.header;
  const std::size_t number = ring.number;
  if (header == nullptr || header == old_header || number >= session.max_rings) return;
  const std::size_t bytes = wire::ring_bytes(number);
  auto* const fresh = reinterpret_cast<Ring*>(map_part(header, wire::ring_offset(number), bytes));
  if (fresh == nullptr) return;
  fresh->number = number;
  fresh->mask = wire::ring_capacity(number) - 1;
  fresh->header = header;
  fresh->counters = wire::counters_of(*header);
  fresh->alarm = &header->collector;
  fresh->is_alone = session.slots->ring_count == 1 && header->sampling == 1;
  fresh->numbered_from = fresh->is_alone ? wire::kNever : 0;
  for (std::uint32_t i = 0; i < ring.depth; ++i) {
    fresh->open[i] = ring.open[i];
    fresh->open[i].traits |= wire::trait::kCarriedOver;
  }
  fresh->depth = ring.depth.load();
  header->dropped += take_missed_calls(ring);
  if (syscall(SYS_mremap, fresh, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, &ring) == -1)
    return unmap(fresh, bytes);
  if (old_header != nullptr) release_part(old_header, wire::ring_offset(number), bytes);
  if (header->ring_count <= number) header->ring_count = static_cast<std::uint32_t>(number + 1);
}

std::uint64_t take_missed_calls(const Session& session) {
  std::uint64_t missed = 0;
  for (std::size_t i = 0; session.slots != nullptr && i < session.slots->ring_count; ++i)
    missed += take_missed_calls(*session.slots->rings[i]);
  return missed;
}

void release_records(const Session& session, wire::Header& header) {
  for (std::size_t i = 0; session.slots != nullptr && i < session.slots->ring_count; ++i) {
    release_part(&header, wire::ring_offset(i) + wire::kRecordsOffset,
                 wire::ring_bytes(i) - wire::kRecordsOffset);
  }
}

}  // namespace heddle::runtime
