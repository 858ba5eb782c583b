#pragma once

#include <vector>

#include "core/error.h"
#include "core/ids.h"

namespace heddle {

inline constexpr StateId kStart{0};
inline constexpr StateId kNoState{0xFFFF'FFFF};

/// Thrown when an automaton outgrows its limit, so that a learner can drop one candidate.
class TooManyStates : public Error {
 public:
  explicit TooManyStates(std::size_t limit)
      : Error("the automaton grows past {} states, which no one could read or trust", limit) {}
};

/// A deterministic automaton. It always has the state `kStart`; a missing edge rejects.
class Dfa {
 public:
  static constexpr std::size_t kMaxStates = 200'000;
  static constexpr std::size_t kMaxCells = std::size_t{1} << 25;

  /// One state and no edges: the empty language.
  explicit Dfa(std::size_t event_count = 0) : event_count_(event_count) { add_state(); }

  /// Accepts every trace.
  static Dfa universal(std::size_t event_count);

  StateId add_state(bool accepting = false);
  void set_edge(StateId from, EventId event, StateId to) { next_[cell(from, event)] = to; }
  void set_accepting(StateId state, bool accepting = true) {
    accepting_[index(state)] = static_cast<std::uint8_t>(accepting);
  }

  StateId next(StateId from, EventId event) const { return next_[cell(from, event)]; }
  bool allows(StateId from, EventId event) const { return next(from, event) != kNoState; }
  bool accepting(StateId state) const { return accepting_[index(state)] != 0; }

  std::size_t size() const { return accepting_.size(); }
  std::size_t event_count() const { return event_count_; }
  std::size_t edge_count() const;
  Ids<StateId> states() const { return Ids<StateId>(size()); }
  Ids<EventId> events() const { return Ids<EventId>(event_count_); }

  /// The events that `state` has an edge for.
  std::vector<EventId> allowed(StateId state) const;

  /// Where `trace`, which has no gaps, leads; `kNoState` if it falls off.
  StateId run(TraceView trace, StateId from = kStart) const;
  bool accepts(TraceView trace) const;

  /// Calls `visit(from, event, to)` for each edge, ordered by source and then by event.
  template <class Visit>
  void for_each_edge(Visit visit) const {
    for (const StateId from : states()) {
      for (const EventId event : events()) {
        if (allows(from, event)) visit(from, event, next(from, event));
      }
    }
  }

  bool operator==(const Dfa&) const = default;

 private:
  std::size_t cell(StateId from, EventId event) const {
    return index(from) * event_count_ + index(event);
  }

  std::size_t event_count_;
  std::vector<StateId> next_;
  std::vector<std::uint8_t> accepting_;
};

}  // namespace heddle
