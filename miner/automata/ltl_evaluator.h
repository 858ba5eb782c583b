#pragma once

#include <bitset>
#include <span>

#include "automata/dfa.h"
#include "automata/ltl.h"

namespace heddle::ltl {

/// The atoms that an event makes true, one bit each.
using Letter = std::uint64_t;
/// Which of a formula's nodes hold at a position.
using Truths = std::bitset<Formula::kMaxNodes>;

/// What holds at a position follows from its event and from what holds at the next, so read
/// backwards a formula is a deterministic automaton. `kStart` is the run of no event.
struct BackwardAutomaton {
  /// Its events are the positions in `letters`. Throws `TooManyStates`.
  BackwardAutomaton(const Formula& formula, std::span<const Letter> letters);

  Dfa dfa{0};
  std::vector<Truths> truths;  ///< For each state.
};

/// The minimal automaton of the traces that keep the formula. Event i is `letters[i]`.
Dfa to_dfa(const Formula& formula, std::span<const Letter> letters);

}  // namespace heddle::ltl
