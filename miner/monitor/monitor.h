#pragma once

#include <absl/container/node_hash_map.h>

#include <algorithm>

#include "core/sequence_set.h"
#include "model/model.h"
#include "monitor/finding.h"

namespace heddle {

/// Where a trace departs from a model.
struct Fault {
  FindingKind kind;
  std::size_t position;               ///< Of the event; the trace's length for its end.
  std::span<const EventId> expected;  ///< Lives as long as the monitor.
  bool could_end = false;
  bool object_was_finished = false;  ///< The model allowed nothing more at all.
  std::optional<std::uint32_t>
      deadline;  ///< The one that had passed by then, if that is the fault.
  Micros waited = 0;
};

/// Runs a model over traces. After a gap, or a fault, an object may be in several states, and an
/// event is a fault only if it is one in all of them.
class Monitor {
 public:
  /// A set of the model's states. The first ones hold just the state of the same number.
  enum class Belief : std::uint32_t {};

  explicit Monitor(Model model);

  const Model& model() const { return model_; }

  /// The model's events, followed by those that only the traces have.
  Alphabet& alphabet() { return alphabet_; }
  const Alphabet& alphabet() const { return alphabet_; }

  std::vector<Fault> judge(TraceView trace);
  /// The same in parts. `trace` begins at `offset` of the whole. `unfinished` lists, in order, its
  /// calls that never returned: their events have no outcome, and any will do.
  void advance(TraceView trace, std::size_t offset, std::span<const std::size_t> unfinished,
               Belief& kept, std::vector<Fault>& faults);
  /// For an object that was seen from its start.
  void end(Belief belief, std::size_t length, std::vector<Fault>& faults) const;

  /// The kind of fault that an event is in a state without its edge. In a set of states it is a
  /// violation only if it is one in each.
  FindingKind kind_of(StateId state, EventId event) const;
  bool is_sure(StateId state, EventId symbol) const;

  /// The model's event for one of `alphabet()`, if it has one.
  std::optional<EventId> known(EventId event) const;

  /// If the model was learned with another description of this call, its events count as gaps.
  void skip_if_changed(std::string_view call, std::string_view hash);
  const std::vector<std::string>& changed_calls() const { return changed_calls_; }

  /// The automaton of each of the model's formulas.
  const std::vector<Dfa>& formulas() const { return formulas_; }

 private:
  static constexpr Belief kImpossible{0xFFFF'FFFF};
  /// The object was finished and then used. Whatever else is done to it is the same fault.
  static constexpr Belief kSpent{0xFFFF'FFFE};

  Belief believe(std::vector<StateId> states);
  Belief step(Belief belief, EventId event);
  Belief recover(Belief belief, EventId event);
  bool allows_call(StateId state, EventId event) const;
  Fault fault_at(Belief belief, std::size_t position) const;
  template <class Test>
  bool in_all(Belief belief, Test test) const {
    return std::ranges::all_of(beliefs_[index(belief)], test);
  }

  Model model_;
  Alphabet alphabet_;
  SequenceSet<StateId> beliefs_;
  absl::flat_hash_map<std::pair<Belief, EventId>, Belief> steps_;
  /// What follows from each fault that has occurred.
  absl::flat_hash_map<std::pair<Belief, EventId>, std::pair<FindingKind, Belief>> verdicts_;
  mutable absl::node_hash_map<Belief, std::pair<EventSet, bool>>
      expected_;  ///< And whether it may end.
  Belief anywhere_;
  std::vector<Dfa> formulas_;
  std::vector<std::string> changed_calls_;
  Dfa quick_;  ///< The model's automaton without the edges of those.
};

std::string warn_of_changes(const std::vector<std::string>& calls);

}  // namespace heddle
