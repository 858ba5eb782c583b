#pragma once

#include "learn/values/situations.h"

namespace heddle {

/// A comparison, by its position, and the orders for which it is true.
struct Atom {
  std::size_t comparison;
  Orders orders;

  bool holds(const Situations& situations, Situation situation) const {
    return (situations.order(situation, comparison) & ~orders) == 0;
  }
  auto operator<=>(const Atom&) const = default;
};

/// What must hold for `event` to occur. Unlike a precondition it has only the atoms for which there
/// is evidence, so a call is taken to be allowed in states where it was merely never tried.
std::vector<Atom> find_guard(EventId event, const Situations& situations, const Corpus& corpus);

}  // namespace heddle
