#pragma once

#include "automata/nfa.h"
#include "rules/templates.h"

namespace heddle {

struct Constraint {
  Template kind;
  EventId a;
  EventId b;
  auto operator<=>(const Constraint&) const = default;
};

/// SpecForge's fission: the instances of the six templates that every finished trace of `nfa`
/// keeps, sorted. Model checking by reachability, in O(events * edges).
std::vector<Constraint> fission(const Nfa& nfa);

/// SpecForge's fusion: the minimal automaton of the traces that keep every constraint.
Dfa fusion(std::span<const Constraint> constraints, std::size_t event_count);

}  // namespace heddle
