#pragma once

#include <chrono>
#include <span>
#include <utility>
#include <vector>

#include "collect/shared_file.h"

namespace heddle {

/// Receives records, in order for each counter and for each ring.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  virtual void take(std::size_t ring, std::span<const wire::Record> records) = 0;
  /// Records are missing here on this counter.
  virtual void lose(std::size_t stripe) = 0;
};

/// Merges a process's rings into the order of their numbers.
///
/// A thread takes its numbers in the order that it writes them, so the earliest record of all is
/// at the head of some ring. Rotating among the rings therefore always advances, unless a number
/// is held by a thread that is about to write it, or that never will.
class Sequencer {
 public:
  using Clock = std::chrono::steady_clock;
  /// How long a busy thread may hold a number before the others go on without it.
  static constexpr std::chrono::seconds kPatience{1};

  explicit Sequencer(SharedFile& file) : file_(file) {}

  /// Delivers what can be put in order now, and returns how many records that was.
  std::size_t drain(RecordSink& sink, Clock::time_point now);

  /// Delivers all that is left after the writers have died, and reports the losses at the end.
  void finish(RecordSink& sink);

  /// Whether records have come since the last drain began.
  bool has_grown() const;

  /// Numbers that were taken and never delivered in their turn.
  std::uint64_t take_missing() { return std::exchange(missing_, 0); }

 private:
  struct Cursor {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::uint64_t numbered_from = 0;
    Clock::time_point advanced;
  };

  void read_tails();
  bool any_ring_busy();
  std::size_t advance(std::size_t ring, RecordSink& sink);
  std::size_t take_unnumbered(RecordSink& sink);
  std::size_t rotate(RecordSink& sink, Clock::time_point now);
  std::uint32_t distance(const wire::Record& record) const;
  wire::Record record_at(std::size_t ring, std::uint64_t position) const;
  bool skip_gap(std::size_t ring, RecordSink& sink);
  void skip(std::size_t stripe, std::uint32_t numbers, RecordSink& sink);

  SharedFile& file_;
  std::vector<Cursor> cursors_;
  std::vector<std::size_t> pending_;  ///< The rings that hold records.
  std::vector<std::uint32_t> expected_ = std::vector<std::uint32_t>(wire::kStripes);
  std::uint64_t missing_ = 0;
};

}  // namespace heddle
