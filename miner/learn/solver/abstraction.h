#pragma once

// The boundary of the module that holds Z3.

#include "automata/nfa.h"
#include "rules/contracts.h"

namespace heddle {

/// State 0 is the unborn object and state 1 the destroyed one. Each other state stands for the
/// values that give the predicates the same truths.
struct Abstraction {
  static constexpr StateId kDestroyed{1};
  static constexpr std::size_t kFirstLive = 2;
  static constexpr std::size_t kMaxStates = 500;

  std::vector<Edge> edges;
  std::vector<std::vector<bool>> truths;  ///< For each live state.

  std::size_t size() const { return kFirstLive + truths.size(); }
};

/// Has an edge wherever some values of one state meet an event's precondition, and some of the
/// other its postcondition. Throws `TooManyStates`. Exported under `kAbstractorName`.
using Abstractor = void (*)(const Contracts&, std::span<const Condition> predicates, Abstraction&);
inline constexpr const char* kAbstractorName = "heddle_abstract";

}  // namespace heddle
