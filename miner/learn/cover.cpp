#include "learn/cover.h"

#include <map>

#include "automata/minimize.h"

namespace heddle {
namespace {

/// For each event, the state that most of its edges lead to, or `kNoState` if most are self-loops.
std::vector<StateId> usual_targets(const Dfa& dfa) {
  std::vector<std::map<StateId, std::size_t>> votes(dfa.event_count(), {{kNoState, 0}});
  dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    ++votes[index(event)][to];
    if (to == from) ++votes[index(event)][kNoState];
  });
  std::vector<StateId> targets;
  targets.reserve(votes.size());
  for (const auto& of_event : votes) {
    targets.push_back(std::max_element(of_event.rbegin(), of_event.rend(), [](auto a, auto b) {
                        return a.second < b.second;
                      })->first);
  }
  return targets;
}

class Coverer {
 public:
  explicit Coverer(Dfa& dfa) : dfa_(dfa), usual_(usual_targets(dfa)) {}

  void add(const Piece& piece) {
    StateId state = piece.starts ? kStart : best_start(piece);
    for (const EventId event : piece.events) {
      const StateId to = target(state, event);
      dfa_.set_edge(state, event, to);
      state = to;
    }
    if (piece.ends) dfa_.set_accepting(state);
  }

 private:
  StateId target(StateId from, EventId event) const {
    if (dfa_.allows(from, event)) return dfa_.next(from, event);
    return usual_[index(event)] != kNoState ? usual_[index(event)] : from;
  }

  /// Stops counting at `enough`.
  std::size_t misses(const Piece& piece, StateId state, std::size_t enough) const {
    std::size_t count = 0;
    for (const EventId event : piece.events) {
      if (!dfa_.allows(state, event) && ++count >= enough) return count;
      state = target(state, event);
    }
    return count + (piece.ends && !dfa_.accepting(state) ? 1 : 0);
  }

  /// Among equals, the state with the most edges: the one in which the object is at work.
  StateId best_start(const Piece& piece) const {
    StateId best = kStart;
    std::size_t fewest = piece.events.size() + 2;
    for (const StateId state : dfa_.states()) {
      const std::size_t count = misses(piece, state, fewest + 1);
      if (count == 0) return state;
      if (state == kStart && dfa_.size() > 1) continue;
      if (count < fewest ||
          (count == fewest && dfa_.allowed(state).size() > dfa_.allowed(best).size())) {
        best = state;
        fewest = count;
      }
    }
    return best;
  }

  Dfa& dfa_;
  std::vector<StateId> usual_;
};

}  // namespace

Dfa cover(Dfa dfa, const Corpus& corpus) {
  Coverer coverer(dfa);
  for (const TraceId trace : corpus.traces()) {
    for_each_piece(corpus[trace], [&](const Piece& piece) { coverer.add(piece); });
  }
  return let_finish(std::move(dfa));
}

}  // namespace heddle
