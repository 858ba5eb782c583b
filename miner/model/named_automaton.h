#pragma once

#include "automata/nfa.h"
#include "core/alphabet.h"
#include "core/text.h"

namespace heddle {

/// An automaton as a file gives it, with states known by name.
struct NamedAutomaton {
  StateId state(std::string_view name, const Location& where) {
    const auto [entry, is_new] = ids.try_emplace(to_absl(name), static_cast<StateId>(names.size()));
    if (is_new) names.emplace_back(name);
    if (names.size() > Dfa::kMaxStates) throw Error(where, "more than {} states", Dfa::kMaxStates);
    nfa.state_count = names.size();
    return entry->second;
  }

  Nfa nfa;
  std::vector<std::string> names;
  absl::flat_hash_map<std::string, StateId> ids;
};

}  // namespace heddle
