#include "automata/nfa.h"

#include <algorithm>

#include "core/sequence_set.h"
#include "core/sort_unique.h"

namespace heddle {
namespace {

/// Bounds the memory of the subsets themselves, which can be large while they are still few.
constexpr std::size_t kMaxSubsetMembers = std::size_t{1} << 26;

}  // namespace

Nfa to_nfa(const Dfa& dfa) {
  Nfa nfa{dfa.size(), dfa.event_count(), {kStart}};
  for (const StateId state : dfa.states()) {
    if (dfa.accepting(state)) nfa.accepting.push_back(state);
  }
  dfa.for_each_edge(
      [&](StateId from, EventId event, StateId to) { nfa.edges.push_back({from, event, to}); });
  return nfa;
}

Nfa reversed(Nfa nfa) {
  std::swap(nfa.initial, nfa.accepting);
  for (Edge& edge : nfa.edges) std::swap(edge.from, edge.to);
  return nfa;
}

Dfa determinize(const Nfa& nfa, std::size_t max_states) {
  std::vector<std::vector<Edge>> leaving(nfa.state_count);
  for (const Edge& edge : nfa.edges) leaving[index(edge.from)].push_back(edge);
  for (auto& edges : leaving) sort_unique(edges);
  std::vector<bool> accepting(nfa.state_count);
  for (const StateId state : nfa.accepting) accepting[index(state)] = true;

  SequenceSet<StateId> subsets;
  std::vector<StateId> initial = nfa.initial;
  sort_unique(initial);
  subsets.insert(initial);

  Dfa dfa(nfa.event_count);
  std::vector<std::vector<StateId>> targets(nfa.event_count);
  std::vector<std::size_t> seen_in(nfa.state_count);
  std::size_t round = 0;
  for (std::size_t number = 0; number < subsets.size(); ++number) {
    const auto from = static_cast<StateId>(number);
    for (const StateId member : subsets[number]) {
      if (accepting[index(member)]) dfa.set_accepting(from);
      for (const Edge& edge : leaving[index(member)]) targets[index(edge.event)].push_back(edge.to);
    }
    for (const EventId event : dfa.events()) {
      std::vector<StateId>& subset = targets[index(event)];
      if (subset.empty()) continue;
      // Most are there many times over, and sorting those would take most of the time.
      ++round;
      std::erase_if(subset, [&](StateId state) {
        return std::exchange(seen_in[index(state)], round) == round;
      });
      std::ranges::sort(subset);
      const auto [to, is_new] = subsets.insert(subset);
      if (is_new) {
        if (dfa.size() >= max_states || subsets.total_length() > kMaxSubsetMembers) {
          throw TooManyStates(dfa.size());
        }
        dfa.add_state();
      }
      dfa.set_edge(from, event, static_cast<StateId>(to));
      subset.clear();
    }
  }
  return dfa;
}

}  // namespace heddle
