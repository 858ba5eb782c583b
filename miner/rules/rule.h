#pragma once

#include <optional>
#include <vector>

#include "automata/dfa.h"
#include "traces/corpus.h"

namespace heddle {

/// Sorted, without repeats.
using EventSet = std::vector<EventId>;

EventSet all_events(std::size_t event_count);
EventSet all_events_but(const EventSet& left_out, std::size_t event_count);
EventSet union_of(const EventSet& a, const EventSet& b);
bool contains(const EventSet& set, EventId event);

/// "After one of `after`, none of `barred` until one of `until`." An event is checked first and
/// takes effect second, and one that is in both `after` and `until` leaves the rule in force.
struct Rule {
  bool from_start = false;  ///< In force from the object's start, too.
  EventSet after;
  EventSet barred;
  bool bars_end = false;
  EventSet until;

  bool in_force_after(bool in_force, EventId event) const {
    return contains(after, event) || (in_force && !contains(until, event));
  }

  auto operator<=>(const Rule&) const = default;
};

/// Fewer rules that say the same.
std::vector<Rule> join_alike(std::span<const Rule> rules);

/// At most two states; accepts exactly the traces that keep the rule.
Dfa to_dfa(const Rule& rule, std::size_t event_count);

/// Whether every trace of `dfa` keeps the rule.
bool satisfies(const Dfa& dfa, const Rule& rule);

/// Repairs `dfa` by its product with the rule's automaton. That splits the states that the rule
/// tells apart, and removes exactly the traces that break it. The result is minimal.
Dfa enforce(const Dfa& dfa, const Rule& rule, std::size_t max_states = Dfa::kMaxStates);

/// A rule, and how it fared on the objects in which it came into force.
struct SupportedRule {
  Rule rule;
  std::uint64_t held = 0;
  std::uint64_t applied = 0;

  bool operator==(const SupportedRule&) const = default;
};

std::vector<SupportedRule> measure_support(std::span<const Rule> rules, const Corpus& corpus);

/// If the rule bars what comes next after `history`, or the end where `next` is empty: how many
/// events of `history` had passed when it last came into force.
std::optional<std::size_t> broken_since(const Rule& rule, TraceView history,
                                        std::optional<EventId> next);

}  // namespace heddle
