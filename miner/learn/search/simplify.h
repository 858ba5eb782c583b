#pragma once

#include "learn/sample.h"

namespace heddle {

/// Merges the states that differ in their clients' habits only. Two states stay apart if one
/// lacks a symbol that, at the rates of the merged automaton, it should have shown.
Dfa merge_habit_states(const Dfa& dfa, const Sample& sample);

/// Makes each edge do what its event does elsewhere, unless that hides an absence.
Dfa straighten_habit_edges(const Dfa& dfa, const Sample& sample);

}  // namespace heddle
