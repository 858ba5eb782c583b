#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>

#include "automata/dfa.h"

namespace heddle {

/// Builds the automaton whose states are the values reachable from `start`, numbered breadth
/// first. `step(value, event)` returns the next value, or nothing where there is no edge.
template <class Value, class Accepting, class Step>
Dfa explore(std::size_t event_count, Value start, Accepting accepting, Step step,
            std::size_t max_states = Dfa::kMaxStates) {
  Dfa dfa(event_count);
  std::vector<Value> values{start};
  absl::flat_hash_map<Value, StateId> states{{start, kStart}};
  for (std::size_t number = 0; number < values.size(); ++number) {
    const auto from = static_cast<StateId>(number);
    const Value value = values[number];
    dfa.set_accepting(from, accepting(value));
    for (const EventId event : dfa.events()) {
      const std::optional<Value> next = step(value, event);
      if (!next) continue;
      const auto [entry, is_new] = states.try_emplace(*next);
      if (is_new) {
        if (dfa.size() >= max_states) throw TooManyStates(max_states);
        entry->second = dfa.add_state();
        values.push_back(*next);
      }
      dfa.set_edge(from, event, entry->second);
    }
  }
  return dfa;
}

}  // namespace heddle
