#pragma once

#include "automata/accuracy.h"
#include "core/table.h"
#include "rules/rule.h"

namespace heddle {

/// Which events follow which directly, counted in objects' events. The row after the last event
/// is the start, and the column after it the end.
class Adjacency {
 public:
  explicit Adjacency(const Corpus& corpus);

  /// Stands for the start as `first`, and for the end as `second`.
  EventId boundary() const { return counts_.end_symbol(); }
  std::uint64_t count(EventId first, EventId second) const {
    return counts_(static_cast<StateId>(first), second);
  }
  Ids<EventId> symbols() const { return counts_.symbols(); }
  Ids<EventId> events() const { return counts_.events(); }

  /// Calls `visit(first, second)` for each pair in `piece`, with its start and end if it has them.
  template <class Visit>
  void for_each_pair(const Piece& piece, Visit visit) const {
    if (piece.starts) visit(boundary(), piece.events.front());
    for (std::size_t i = 1; i < piece.events.size(); ++i)
      visit(piece.events[i - 1], piece.events[i]);
    if (piece.ends) visit(piece.events.back(), boundary());
  }

 private:
  Table<std::uint64_t> counts_;
};

/// DSM-IM's three invariants, for each event that occurs at least `min_support` times: what never
/// follows it directly (PS-NF), what always does (PS-AF), and what always comes directly before it
/// (PS-AP). Confidence is 1, since an invariant with exceptions would reject correct traces.
/// The PS-NF of one event make one rule.
std::vector<Rule> mine_adjacent_invariants(const Adjacency& pairs, std::uint64_t min_support);

/// DSM's measure, which needs no reference. Precision is the share of the automaton's adjacent
/// pairs that the corpus has, and recall the share of objects whose trace it accepts.
Accuracy pair_accuracy(const Dfa& dfa, const Corpus& corpus, const Adjacency& pairs);

}  // namespace heddle
