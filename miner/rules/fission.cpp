#include "rules/fission.h"

#include <algorithm>

namespace heddle {
namespace {

using States = std::vector<bool>;
constexpr std::size_t kMostFusedStates = 20'000;

class Graph {
 public:
  explicit Graph(const Nfa& nfa) : initial_(nfa.initial), leaving_(nfa.state_count) {
    for (const Edge& edge : nfa.edges) leaving_[index(edge.from)].push_back(edge);
  }

  States reach(std::vector<StateId> pending, EventId avoided = kGap) const {
    States reached(leaving_.size());
    while (!pending.empty()) {
      const StateId state = pending.back();
      pending.pop_back();
      if (reached[index(state)]) continue;
      reached[index(state)] = true;
      for (const Edge& edge : leaving_[index(state)]) {
        if (edge.event != avoided) pending.push_back(edge.to);
      }
    }
    return reached;
  }
  States reach_from_start(EventId avoided = kGap) const { return reach(initial_, avoided); }

  /// For each event, whether one of `states` has an edge for it.
  std::vector<bool> events_from(const States& states, std::size_t event_count) const {
    std::vector<bool> events(event_count);
    for (std::size_t state = 0; state < states.size(); ++state) {
      for (std::size_t i = 0; states[state] && i < leaving_[state].size(); ++i)
        events[index(leaving_[state][i].event)] = true;
    }
    return events;
  }

 private:
  std::vector<StateId> initial_;
  std::vector<std::vector<Edge>> leaving_;
};

/// Without the edges that are on no finished trace.
Nfa trimmed(Nfa nfa) {
  const States reached = Graph(nfa).reach_from_start();
  const States finishing = Graph(reversed(nfa)).reach_from_start();
  std::erase_if(nfa.edges, [&](const Edge& edge) {
    return !reached[index(edge.from)] || !finishing[index(edge.to)];
  });
  return nfa;
}

/// Calls `found(kind, a, b)` for AP, NF, NIF and AIF. Backwards, those are AF, NF, NIF and AIP.
template <class Found>
void check_forwards(const Nfa& nfa, Found found) {
  const Graph graph(nfa);
  const Ids<EventId> events(nfa.event_count);
  std::vector<std::vector<StateId>> targets(nfa.event_count);
  for (const Edge& edge : nfa.edges) targets[index(edge.event)].push_back(edge.to);
  for (const EventId a : events) {
    States after(nfa.state_count);
    for (const StateId state : targets[index(a)]) after[index(state)] = true;
    const bool may_end =
        std::ranges::any_of(nfa.accepting, [&](StateId state) { return after[index(state)]; });
    const std::vector<bool> next = graph.events_from(after, nfa.event_count);
    const std::vector<bool> later =
        graph.events_from(graph.reach(targets[index(a)]), nfa.event_count);
    const std::vector<bool> earlier = graph.events_from(graph.reach_from_start(a), nfa.event_count);
    const auto followers = std::count(next.begin(), next.end(), true);
    for (const EventId b : events) {
      if (!later[index(b)]) found(Template::kNeverFollowed, a, b);
      if (!next[index(b)]) found(Template::kNeverImmediatelyFollowed, a, b);
      if (!may_end && followers == (next[index(b)] ? 1 : 0))
        found(Template::kAlwaysImmediatelyFollowed, a, b);
      if (!earlier[index(b)]) found(Template::kAlwaysPreceded, b, a);
    }
  }
}

}  // namespace

std::vector<Constraint> fission(const Nfa& nfa) {
  const Nfa useful = trimmed(nfa);
  std::vector<Constraint> constraints;
  const auto add = [&](Template kind, EventId a, EventId b) {
    const bool is_never =
        kind == Template::kNeverFollowed || kind == Template::kNeverImmediatelyFollowed;
    if (a != b || is_never) constraints.push_back({kind, a, b});
  };
  check_forwards(useful, add);
  check_forwards(reversed(useful), [&](Template kind, EventId a, EventId b) {
    if (kind == Template::kAlwaysPreceded) add(Template::kAlwaysFollowed, a, b);
    if (kind == Template::kAlwaysImmediatelyFollowed)
      add(Template::kAlwaysImmediatelyPreceded, a, b);
  });
  std::ranges::sort(constraints);
  return constraints;
}

Dfa fusion(std::span<const Constraint> constraints, std::size_t event_count) {
  std::vector<Rule> rules;
  // The immediate ones are last, and remember only one event. Taken first, they keep the rest
  // small.
  for (auto at = constraints.rbegin(); at != constraints.rend(); ++at)
    rules.push_back(instantiate(at->kind, at->a, at->b, event_count));
  Dfa dfa = Dfa::universal(event_count);
  for (const Rule& rule : join_alike(rules)) dfa = enforce(dfa, rule, kMostFusedStates);
  return dfa;
}

}  // namespace heddle
