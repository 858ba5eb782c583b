#include "learn/cover.h"

#include "automata/minimize.h"
#include "learn/completion.h"

namespace heddle {
namespace {

class Coverer {
 public:
  explicit Coverer(Dfa& dfa) : dfa_(dfa), completed_(complete(dfa)) {}

  void add(const Piece& piece) {
    StateId state = piece.starts ? kStart : best_start(piece);
    for (const EventId event : piece.events) {
      const StateId to = completed_.next(state, event);
      dfa_.set_edge(state, event, to);
      state = to;
    }
    if (piece.ends) dfa_.set_accepting(state);
  }

 private:
  /// Stops counting at `enough`.
  std::size_t misses(const Piece& piece, StateId state, std::size_t enough) const {
    std::size_t count = 0;
    for (const EventId event : piece.events) {
      if (!dfa_.allows(state, event) && ++count >= enough) return count;
      state = completed_.next(state, event);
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
  Dfa completed_;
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
