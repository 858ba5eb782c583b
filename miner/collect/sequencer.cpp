#include "collect/sequencer.h"

#include <algorithm>

#include "core/error.h"

namespace heddle {
namespace {

/// Records are copied out in batches, so that the program cannot change them under the sink.
constexpr std::size_t kBatch = 512;
constexpr std::size_t kAhead = 64;

/// A ring that is stuck for less is most likely waiting for a thread that was preempted.
constexpr std::chrono::milliseconds kGrace{20};

/// A number this little behind its counter belongs to a gap that was skipped.
constexpr std::uint32_t kLatest = wire::kNumberMask - (wire::kNumberMask >> 2);

}  // namespace

wire::Record Sequencer::record_at(std::size_t ring, std::uint64_t position) const {
  return wire::records_of(file_.ring(ring))[position & (wire::ring_capacity(ring) - 1)];
}

std::uint32_t Sequencer::distance(const wire::Record& record) const {
  return (record.number() - expected_[wire::stripe_of(record.object)]) & wire::kNumberMask;
}

void Sequencer::read_tails() {
  cursors_.resize(file_.update_rings());
  pending_.clear();
  for (std::size_t ring = 0; ring < cursors_.size(); ++ring) {
    Cursor& cursor = cursors_[ring];
    cursor.tail = file_.ring(ring).tail.load(std::memory_order_acquire);
    cursor.numbered_from =
        ring == 0 ? file_.ring(ring).numbered_from.load(std::memory_order_relaxed) : 0;
    if (cursor.tail - cursor.head > wire::ring_capacity(ring)) throw Error("a ring is damaged");
    if (cursor.tail != cursor.head) pending_.push_back(ring);
  }
}

bool Sequencer::has_grown() const {
  for (std::size_t ring = 0; ring < cursors_.size(); ++ring) {
    if (file_.ring(ring).tail.load(std::memory_order_relaxed) != cursors_[ring].tail) return true;
  }
  return false;
}

bool Sequencer::any_ring_busy() {
  const std::size_t count = file_.update_rings();
  for (std::size_t ring = 0; ring < count; ++ring) {
    if (file_.ring(ring).busy.load(std::memory_order_acquire) != 0) return true;
  }
  return false;
}

std::size_t Sequencer::advance(std::size_t ring, RecordSink& sink) {
  Cursor& cursor = cursors_[ring];
  const wire::Record* const records = wire::records_of(file_.ring(ring));
  const std::uint64_t mask = wire::ring_capacity(ring) - 1;
  const std::size_t available = std::min<std::uint64_t>(kBatch, cursor.tail - cursor.head);
  std::array<wire::Record, kBatch> batch;  // NOLINT(*-member-init): filled before it is read
  std::uint32_t* const expected = expected_.data();
  const std::uint64_t head = cursor.head;
  std::size_t count = 0;
  for (; count < available; ++count) {
    const wire::Record record = records[(head + count) & mask];
    __builtin_prefetch(&records[(head + count + kAhead) & mask]);
    std::uint32_t& next = expected[wire::stripe_of(record.object)];
    if (((record.number() - next) & wire::kNumberMask) != 0) break;
    batch[count] = record;
    // A call's second record mostly follows at once, and then saves a trip through memory.
    const wire::Record second = count + 1 < available ? records[(head + count + 1) & mask] : record;
    const bool is_next = second.object == record.object && second.number() == record.number() + 1;
    if (is_next) batch[++count] = second;
    next = record.number() + (is_next ? 2 : 1);
  }
  if (count > 0) {
    sink.take(ring, std::span(batch).first(count));
  } else if (available > 0) {
    const wire::Record late = records[cursor.head & mask];
    if (distance(late) < kLatest) return 0;
    // Its place is gone, so it must not be judged with what came before or what comes after.
    sink.lose(wire::stripe_of(late.object));
    sink.take(ring, {&late, 1});
    sink.lose(wire::stripe_of(late.object));
    count = 1;
  }
  cursor.head += count;
  return count;
}

/// These came before every numbered record.
std::size_t Sequencer::take_unnumbered(RecordSink& sink) {
  std::size_t total = 0;
  while (!cursors_.empty() &&
         cursors_[0].head < std::min(cursors_[0].tail, cursors_[0].numbered_from)) {
    Cursor& cursor = cursors_[0];
    const std::size_t place = cursor.head % wire::ring_capacity(0);
    const std::size_t count = std::min({std::min(cursor.tail, cursor.numbered_from) - cursor.head,
                                        kBatch, wire::ring_capacity(0) - place});
    std::array<wire::Record, kBatch> batch;  // NOLINT(*-member-init): filled before it is read
    std::copy_n(wire::records_of(file_.ring(0)) + place, count, batch.begin());
    file_.ring(0).head.store(cursor.head += count, std::memory_order_release);
    sink.take(0, std::span(batch).first(count));
    total += count;
  }
  return total;
}

std::size_t Sequencer::rotate(RecordSink& sink, Clock::time_point now) {
  std::size_t total = take_unnumbered(sink);
  for (bool advanced = true; advanced;) {
    advanced = false;
    for (const std::size_t ring : pending_) {
      const std::size_t count = advance(ring, sink);
      if (count == 0) continue;
      advanced = true;
      total += count;
      cursors_[ring].advanced = now;
      file_.ring(ring).head.store(cursors_[ring].head, std::memory_order_release);
    }
    std::erase_if(pending_,
                  [&](std::size_t ring) { return cursors_[ring].head == cursors_[ring].tail; });
  }
  return total;
}

void Sequencer::skip(std::size_t stripe, std::uint32_t numbers, RecordSink& sink) {
  expected_[stripe] += numbers;
  missing_ += numbers;
  sink.lose(stripe);
}

/// Skips the numbers that `ring` waits for, unless the first of them lies deeper in another ring.
bool Sequencer::skip_gap(std::size_t ring, RecordSink& sink) {
  const wire::Record blocked = record_at(ring, cursors_[ring].head);
  const std::size_t stripe = wire::stripe_of(blocked.object);
  std::uint32_t nearest = distance(blocked);
  for (const std::size_t other : pending_) {
    for (std::uint64_t at = cursors_[other].head; at != cursors_[other].tail && nearest > 0; ++at) {
      const wire::Record record = record_at(other, at);
      if (wire::stripe_of(record.object) == stripe) nearest = std::min(nearest, distance(record));
    }
  }
  if (nearest > 0) skip(stripe, nearest, sink);
  return nearest > 0;
}

std::size_t Sequencer::drain(RecordSink& sink, Clock::time_point now) {
  for (Cursor& cursor : cursors_) {
    if (cursor.head == cursor.tail) cursor.advanced = now;
  }
  const std::size_t known = cursors_.size();
  read_tails();
  for (std::size_t ring = known; ring < cursors_.size(); ++ring) cursors_[ring].advanced = now;
  const std::size_t delivered = rotate(sink, now);

  std::vector<std::size_t> stuck = pending_;
  std::erase_if(stuck, [&](std::size_t ring) { return now - cursors_[ring].advanced < kGrace; });
  if (stuck.empty()) return delivered;
  // In this order: whoever held a number and is no longer busy has published it.
  const bool may_still_come = any_ring_busy();
  read_tails();
  for (const std::size_t ring : stuck) {
    if (!may_still_come || now - cursors_[ring].advanced >= kPatience) skip_gap(ring, sink);
  }
  return delivered;
}

void Sequencer::finish(RecordSink& sink) {
  read_tails();
  for (rotate(sink, {}); !pending_.empty(); rotate(sink, {})) {
    if (std::none_of(pending_.begin(), pending_.end(),
                     [&](std::size_t ring) { return skip_gap(ring, sink); })) {
      throw Error("its records wait for each other");
    }
  }
  const wire::Counter* const counters = wire::counters_of(file_.header());
  for (std::size_t stripe = 0; stripe < wire::kStripes; ++stripe) {
    const std::uint32_t value = counters[stripe].value.load(std::memory_order_relaxed);
    const std::uint32_t unseen = ((value >> 1) - expected_[stripe]) & wire::kNumberMask;
    if (unseen != 0 || (value & 1) != 0) skip(stripe, unseen, sink);
  }
}

}  // namespace heddle
