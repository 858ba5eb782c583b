#pragma once

#include <cstdint>
#include <vector>

#include <map>
#include <memory>

#include "core/alphabet.h"
#include "core/duration.h"
#include "core/sequence_set.h"
#include "traces/values.h"

namespace heddle {

enum class TraceId : std::uint32_t {};

/// The distinct traces of one protocol, and how many objects had each.
class Corpus {
 public:
  explicit Corpus(Alphabet events = {}) : alphabet(std::move(events)) {}

  TraceId add(TraceView trace, std::uint64_t objects = 1) {
    const auto [number, is_new] = traces_.insert(trace);
    if (is_new) objects_.push_back(0);
    objects_[number] += objects;
    object_count_ += objects;
    event_count_ += objects * trace.size();
    return static_cast<TraceId>(number);
  }

  /// `history` has a valuation for each of the trace's events, or is empty.
  void add_values(TraceId trace, std::span<const ValuationId> history, std::uint64_t objects = 1);
  /// Adds a trace of `other` with its objects and values, spelt as `events`. All values must come
  /// from one corpus.
  void add_from(const Corpus& other, TraceId trace, TraceView events);

  /// The alphabet and the table of values stay.
  void swap_traces(Corpus& other) {
    std::swap(traces_, other.traces_);
    std::swap(objects_, other.objects_);
    std::swap(object_count_, other.object_count_);
    std::swap(event_count_, other.event_count_);
  }

  ValueTable& values() { return *values_; }
  const ValueTable& values() const { return *values_; }
  bool has_values() const { return !sampled_.empty(); }
  /// Calls `visit(events, history, objects)` for each distinct trace with values.
  template <class Visit>
  void for_each_sampled(Visit visit) const {
    for (const auto& [key, objects] : sampled_)
      visit((*this)[key.first], values_->histories[key.second], objects);
  }

  TraceView operator[](TraceId trace) const { return traces_[index(trace)]; }
  std::uint64_t objects(TraceId trace) const { return objects_[index(trace)]; }

  std::size_t size() const { return objects_.size(); }
  Ids<TraceId> traces() const { return Ids<TraceId>(size()); }
  std::uint64_t object_count() const { return object_count_; }
  std::uint64_t event_count() const { return event_count_; }

  /// The events in the distinct traces, which is what most work on the corpus costs.
  std::size_t distinct_length() const { return traces_.total_length(); }

  Alphabet alphabet;

 private:
  SequenceSet<EventId> traces_;
  std::vector<std::uint64_t> objects_;
  std::shared_ptr<ValueTable> values_ = std::make_shared<ValueTable>();
  std::map<std::pair<TraceId, std::uint32_t>, std::uint64_t> sampled_;
  std::uint64_t object_count_ = 0;
  std::uint64_t event_count_ = 0;
};

/// A corpus with its commonest events first and its traces sorted by that order. What is learned
/// from it depends neither on the order of the input nor, ties aside, on the events' names.
struct SortedCorpus {
  Corpus corpus;
  std::vector<TraceId> original;  ///< For each sorted trace, its id before sorting.
};
SortedCorpus sort_corpus(const Corpus& corpus);

struct TimedTrace {
  Trace events;
  std::vector<Micros> times;
};

/// A stretch of a trace without gaps.
struct Piece {
  TraceView events;
  bool starts;  ///< It begins where its object began.
  bool ends;    ///< It stops where its object ended.
};

/// Calls `visit(Piece)` for each stretch between gaps that has an event.
template <class Visit>
void for_each_piece(TraceView trace, Visit visit) {
  for (auto begin = trace.begin(); begin != trace.end();) {
    const auto end = std::find(begin, trace.end(), kGap);
    if (begin != end) visit(Piece{{begin, end}, begin == trace.begin(), end == trace.end()});
    begin = end == trace.end() ? end : end + 1;
  }
}

/// The stretch before the first gap, which may be empty.
inline Piece first_piece(TraceView trace) {
  const auto end = std::find(trace.begin(), trace.end(), kGap);
  return {{trace.begin(), end}, true, end == trace.end()};
}

}  // namespace heddle
