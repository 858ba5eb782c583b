#pragma once

#include <optional>
#include <string>

#include "core/alphabet.h"
#include "core/table.h"
#include "rules/deadline.h"
#include "rules/rule.h"

namespace heddle {

/// What the traces said for each edge of a model, and against each missing one.
struct Evidence {
  /// From this sureness on, taking a missing edge is a violation and not just novel.
  static constexpr double kSure = 0.9;

  std::uint64_t objects = 0;
  /// How often each edge was taken, and how many objects ended in each state.
  Table<std::uint64_t> counts;
  /// For each missing edge or end, the chance that the protocol forbids it. Otherwise 0.
  Table<double> sureness;

  bool operator==(const Evidence&) const = default;
};

/// In a written model, the event that stands for all those it does not name.
inline constexpr std::string_view kOtherEventName = "<OTHER>";

struct Model {
  std::string protocol;
  std::string miner;  ///< Empty if a person or another tool made it.
  Alphabet alphabet;
  Dfa dfa{0};
  /// Without it the model is taken at its word: whatever it lacks is forbidden.
  std::optional<Evidence> evidence;
  /// Rules that the automaton keeps. They explain it, and add nothing to it.
  std::vector<SupportedRule> rules;
  /// LTL formulas that it keeps, likewise.
  std::vector<std::string> formulas;
  std::vector<Deadline> deadlines;
  CallHashes hashes;  ///< Of the description that its traces were recorded by.
  /// As in a spec, "read" stands for each "read:OUTCOME" that is not named.
  bool matches_calls = false;
  /// What a person wrote, comments and all, if the model is exactly that.
  std::string spec_text;
};

/// "3 states, 5 edges, 2 rules".
std::string describe_size(const Model& model);

/// The model's event that stands for the one of this name.
std::optional<EventId> match_event(const Model& model, std::string_view name);

/// The same model with its events in the order of their names and its states numbered to match, so
/// that models of one protocol differ in as few lines as they can. Every state must be reachable.
Model sorted_by_name(const Model& model);

/// The model's automaton over just the events of `alphabet`.
Dfa project(const Model& model, const Alphabet& alphabet);
/// The model's automaton over `alphabet`, to which its events are added first.
Dfa dfa_over(const Model& model, Alphabet& alphabet);

}  // namespace heddle
