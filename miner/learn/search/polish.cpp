#include "learn/search/polish.h"

#include "automata/minimize.h"
#include "learn/completion.h"
#include "learn/search/description_length.h"
#include "learn/search/recounter.h"

namespace heddle {
namespace {

/// Smaller gains are rounding.
constexpr double kLeastGain = 1e-3;

/// A split must wait for its edges to be redirected before it pays. This many of the most
/// promising are tried that way.
constexpr std::size_t kSplitsTried = 3;

/// Refitted rates and a simpler automaton seldom make up for so many nats, so such a change is
/// given up half counted.
constexpr double kHopelessRedirection = 30;
constexpr double kHopelessMerge = 500;

class Polisher {
 public:
  Polisher(const Sample& sample, std::uint64_t budget)
      : tree_(sample.tree),
        frame_(sample.frame),
        recounter_(tree_),
        describe_(frame_),
        budget_(budget) {}

  Candidate run(const Dfa& start) {
    adopt(frame_.impose(start, tree_));
    descend();
    while (has_time() && split()) descend();
    return {used_, length_};
  }

 private:
  struct Move {
    double length = HUGE_VAL;
    Dfa dfa{0};
  };

  bool has_time() const { return recounter_.work() < budget_; }

  /// The complete automaton gets one spare state, which a split fills.
  void adopt(const Dfa& dfa) {
    used_ = fit(dfa, tree_);
    base_ = complete(used_);
    spare_ = base_.add_state();
    recounter_.rebase(base_);
    length_ = describe_(base_, recounter_.counts());
    trial_ = base_;
  }

  double measure(const Dfa& changed, std::span<const Edge> edges, double most_loss) {
    const Counts* const counts = recounter_.recount(changed, edges, most_loss);
    return counts != nullptr ? describe_(changed, *counts) : HUGE_VAL;
  }

  bool is_inner(StateId state) const { return state == spare_ || frame_.is_inner(used_, state); }
  bool may_become(const Edge& edge) const {
    return is_inner(edge.to) && frame_.is_free(edge.event);
  }

  /// Keeps the change in `best` if it is better.
  void try_edges(std::span<const Edge> edges, Move& best) {
    if (edges.empty() ||
        !std::ranges::all_of(edges, [&](const Edge& edge) { return may_become(edge); }))
      return;
    for (const Edge& edge : edges) trial_.set_edge(edge.from, edge.event, edge.to);
    if (const double length =
            measure(trial_, edges, edges[0].to == spare_ ? HUGE_VAL : kHopelessRedirection);
        length < best.length)
      best = {length, trial_};
    for (const Edge& edge : edges)
      trial_.set_edge(edge.from, edge.event, base_.next(edge.from, edge.event));
  }

  bool take(const Move& move) {
    if (move.length > length_ - kLeastGain) return false;
    adopt(move.dfa);
    return true;
  }

  template <class Keep>
  std::vector<Edge> edges_where(Keep keep, StateId new_target) const {
    std::vector<Edge> edges;
    used_.for_each_edge([&](StateId from, EventId event, StateId to) {
      const StateId target = new_target == kNoState ? from : new_target;
      if (to != target && keep(Edge{from, event, to})) edges.push_back({from, event, target});
    });
    return edges;
  }

  void descend() {
    while (has_time() && (redirect_edges() || merge() || redirect_events())) {
    }
  }

  bool redirect_edges() {
    bool improved = false;
    for (std::size_t number = 0; number < used_.size(); ++number) {
      const auto from = static_cast<StateId>(number);
      for (const EventId event : used_.events()) {
        if (number >= used_.size() || !used_.allows(from, event) || !has_time()) continue;
        Move best{length_};
        for (const StateId to : used_.states()) {
          if (to != used_.next(from, event)) try_edges(std::array{Edge{from, event, to}}, best);
        }
        improved = take(best) || improved;
      }
    }
    return improved;
  }

  /// Gives all of an event's edges one target, or makes them all self-loops.
  bool redirect_events() {
    bool improved = false;
    for (const EventId event : used_.events()) {
      const auto of_event = [&](const Edge& edge) { return edge.event == event; };
      Move best{length_};
      try_edges(edges_where(of_event, kNoState), best);
      for (const StateId to : used_.states()) {
        const std::vector<Edge> edges = edges_where(of_event, to);
        if (edges.size() > 1 && has_time()) try_edges(edges, best);
      }
      improved = take(best) || improved;
    }
    return improved;
  }

  bool merge() {
    bool improved = false;
    for (std::size_t number = used_.size(); --number > 0;) {
      if (number >= used_.size()) continue;
      const auto absorbed = static_cast<StateId>(number);
      Move best{length_};
      for (const StateId kept : used_.states()) {
        if (kept == absorbed || !is_inner(kept) || !is_inner(absorbed) || !has_time()) continue;
        Dfa merged = complete(merge_states(used_, kept, absorbed));
        merged.add_state();
        const auto entering =
            edges_where([&](const Edge& edge) { return edge.to == absorbed; }, kept);
        if (const double length = measure(merged, entering, kHopelessMerge); length < best.length)
          best = {length, merged};
      }
      improved = take(best) || improved;
    }
    return improved;
  }

  /// Tries a copy of `state` as the target of `edges`: once with self-loops that stay in the copy,
  /// which remembers for long, and once with those that return, which remembers for one event.
  void try_splits(StateId state, std::span<const Edge> edges, std::vector<Move>& moves) {
    Move best;
    for (const StateId loop_target : {spare_, state}) {
      for (const EventId event : base_.events()) {
        const StateId to = base_.next(state, event);
        const bool enters = std::ranges::count(edges, Edge{state, event, spare_}) > 0;
        trial_.set_edge(spare_, event,
                        enters || contains(frame_.observers, event) ? spare_
                        : to == state                               ? loop_target
                                                                    : to);
      }
      try_edges(edges, best);
    }
    if (best.length < HUGE_VAL) moves.push_back(std::move(best));
  }

  std::vector<Move> propose_splits() {
    std::vector<Move> moves;
    for (const StateId state : used_.states()) {
      for (const EventId event : used_.events()) {
        const std::vector<Edge> edges = edges_where(
            [&](const Edge& edge) { return edge.to == state && edge.event == event; }, spare_);
        if (edges.empty() || !has_time()) continue;
        try_splits(state, edges, moves);
        for (std::size_t i = 0; edges.size() > 1 && i < edges.size(); ++i) {
          try_splits(state, std::span(edges).subspan(i, 1), moves);
        }
      }
    }
    return moves;
  }

  bool split() {
    std::vector<Move> moves = propose_splits();
    std::sort(moves.begin(), moves.end(),
              [](const Move& a, const Move& b) { return a.length < b.length; });
    moves.resize(std::min(moves.size(), kSplitsTried));
    const Move before{length_, used_};
    for (const Move& move : moves) {
      adopt(move.dfa);
      redirect_edges();
      if (length_ < before.length - kLeastGain) return true;
    }
    adopt(before.dfa);
    return false;
  }

  const PrefixTree& tree_;
  const Frame& frame_;
  Recounter recounter_;
  DescriptionLength describe_;
  std::uint64_t budget_;
  Dfa used_{0};
  Dfa base_{0};
  Dfa trial_{0};
  StateId spare_{};
  double length_ = 0;
};

}  // namespace

Candidate evaluate(const Dfa& dfa, const Sample& sample) {
  Dfa fitted = sample.frame.impose(dfa, sample.tree);
  const double length = DescriptionLength(sample.frame)(fitted, count_symbols(fitted, sample.tree));
  return {std::move(fitted), length};
}

Dfa merge_states(Dfa dfa, StateId kept, StateId absorbed) {
  for (const EventId event : dfa.events()) {
    if (!dfa.allows(kept, event)) dfa.set_edge(kept, event, dfa.next(absorbed, event));
    dfa.set_edge(absorbed, event, kNoState);
    for (const StateId from : dfa.states()) {
      if (dfa.next(from, event) == absorbed) dfa.set_edge(from, event, kept);
    }
  }
  return dfa;
}

Candidate polish(const Dfa& dfa, const Sample& sample, std::uint64_t budget) {
  return Polisher(sample, budget).run(dfa);
}

}  // namespace heddle
