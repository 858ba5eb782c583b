#pragma once

#include <map>

#include "automata/dfa.h"

namespace heddle::explorer {

/// What came of every call that was tried, after every prefix, and the automaton that explains it.
class Experience {
 public:
  /// In place of an event: the call did not return.
  static constexpr EventId kDeath = kGap;

  struct Step {
    std::size_t call;
    EventId result;
    bool destroys;
  };
  void add(std::span<const Step> steps);

  struct Hypothesis {
    Dfa dfa;  ///< It accepts where the object was destroyed.
    /// For each state and call: how often it was tried there, and whether it ever died.
    std::vector<std::map<std::size_t, std::pair<std::size_t, bool>>> tries;
    /// The events decide the results of so few calls that no automaton over them can be exact.
    bool has_hidden_state = false;
  };
  /// Red-blue merging. Two prefixes stay apart if a call has a result after one that it lacks,
  /// beyond chance, after the other. A call that ever died in a state is illegal there, since a
  /// client that sees only the events could not tell that time from the others.
  Hypothesis explain(std::size_t event_count) const;

  struct Results {
    std::size_t tries = 0;
    std::map<EventId, std::size_t> counts;
  };
  struct Node {
    std::map<std::size_t, Results> calls;
    std::map<EventId, std::size_t> next;
    bool is_spent = false;
  };

 private:
  std::vector<Node> nodes_{1};
};

}  // namespace heddle::explorer
