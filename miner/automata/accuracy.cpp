#include "automata/accuracy.h"

#include <map>
#include <utility>

#include "automata/minimize.h"

namespace heddle {
namespace {

constexpr int kLongestWalk = 100;

/// The chance that `judge` accepts a walk of `walked`. Both are minimal.
double accepted_share(const Dfa& walked, const Dfa& judge) {
  using Masses = std::map<std::pair<StateId, StateId>, double>;
  Masses agreeing{{{kStart, kStart}, 1.0}};
  double accepted = 0;
  for (int length = 0; length < kLongestWalk; ++length) {
    Masses following;
    for (const auto& [at, mass] : agreeing) {
      const auto [here, there] = at;
      const std::vector<EventId> choices = walked.allowed(here);
      const double share =
          mass / static_cast<double>(choices.size() + (walked.accepting(here) ? 1 : 0));
      if (walked.accepting(here) && judge.accepting(there)) accepted += share;
      for (const EventId event : choices) {
        if (!judge.allows(there, event)) continue;
        following[{walked.next(here, event), judge.next(there, event)}] += share;
      }
    }
    agreeing = std::move(following);
  }
  for (const auto& [at, mass] : agreeing) accepted += mass;
  return accepted;
}

}  // namespace

Accuracy compare(const Dfa& mined, const Dfa& reference) {
  const Dfa a = minimize(mined);
  const Dfa b = minimize(reference);
  return {accepted_share(a, b), accepted_share(b, a)};
}

}  // namespace heddle
