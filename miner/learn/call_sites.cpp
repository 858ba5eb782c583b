#include "learn/call_sites.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cmath>
#include <set>

#include "automata/paths.h"
#include "learn/completion.h"
#include "learn/fresh_draws.h"

namespace heddle {
namespace {

/// Splits each context by the event that lies `back` events before the last.
std::vector<std::uint32_t> refine(std::vector<std::uint32_t> contexts, const PrefixTree& tree,
                                  int back) {
  absl::flat_hash_map<std::pair<std::uint32_t, EventId>, std::uint32_t> numbers;
  for (std::size_t i = 0; i < tree.size(); ++i) {
    std::size_t node = i;
    for (int step = 0; step < back; ++step) node = tree.nodes[node].parent;
    contexts[i] =
        numbers.try_emplace({contexts[i], tree.nodes[node].symbol}, numbers.size()).first->second;
  }
  return contexts;
}

/// How freely clients choose, once their last few events are known. Code leaves no freedom but at
/// its branches, and gets less than 1; random walks of a protocol get more.
double freedom_of(const PrefixTree& tree) {
  constexpr int kKnownEvents = 8;
  std::vector<std::uint32_t> contexts(tree.size());
  for (int back = 0; back < kKnownEvents; ++back)
    contexts = refine(std::move(contexts), tree, back);
  return FreshDraws(tree, contexts)
      .fit_concentration(std::array{0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 4.0, 64.0});
}

/// The mean share of the inner states that a whole trace passes through; 1 if none is whole.
double share_visited(const Dfa& dfa, const std::vector<bool>& is_inner, const Corpus& corpus) {
  const auto inner_states = static_cast<std::size_t>(std::ranges::count(is_inner, true));
  std::size_t visited = 0;
  std::size_t possible = 0;
  for (const TraceId trace : corpus.traces()) {
    const Piece piece = first_piece(corpus[trace]);
    if (!piece.ends) continue;
    possible += inner_states;
    std::vector<bool> is_unvisited = is_inner;
    StateId state = kStart;
    for (const EventId event : piece.events) {
      state = dfa.next(state, event);
      if (state == kNoState) break;
      if (is_unvisited[index(state)]) ++visited;
      is_unvisited[index(state)] = false;
    }
  }
  return static_cast<double>(visited + 1) / static_cast<double>(possible + 1);
}

/// The mean number of things that an event does: stay, or lead to some state. In a protocol most
/// events do one thing; in code, one for each place that they are called from.
double effects_per_event(const Dfa& dfa) {
  std::set<std::pair<EventId, StateId>> effects;
  dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    effects.emplace(event, to == from ? kNoState : to);
  });
  return static_cast<double>(effects.size()) / static_cast<double>(dfa.event_count());
}

/// The mean share of the inner states that an inner state leads to.
double share_reachable(const Dfa& dfa, const std::vector<bool>& is_inner) {
  double reached = 0;
  double pairs = 0;
  for (const StateId from : dfa.states()) {
    if (!is_inner[index(from)]) continue;
    for (const StateId to : ShortestPaths(dfa, from).order) reached += is_inner[index(to)] ? 1 : 0;
    pairs += static_cast<double>(std::ranges::count(is_inner, true));
  }
  return reached / pairs;
}

/// Gives each independent choice the weight `worth`, but no choice more than it had.
void discount(Sample& sample, const Dfa& flow, double worth) {
  constexpr double kConcentration = 0.5;
  PrefixTree& tree = sample.tree;
  std::vector<std::uint32_t> sites;
  sites.reserve(tree.size());
  for (const StateId state : run_tree(complete(flow), tree))
    sites.push_back(static_cast<std::uint32_t>(state));
  const FreshDraws fresh(tree, refine(std::move(sites), tree, 0));
  for (std::size_t i = 1; i < tree.size(); ++i) {
    const auto share = static_cast<float>(std::min(1.0, fresh.share(i, kConcentration) * worth));
    tree.nodes[i].weight *= share;
    sample.independence[i] *= share;
  }
}

}  // namespace

bool is_control_flow(const Dfa& habits, const Corpus& corpus, const Sample& sample) {
  constexpr int kFewestStates = 8;
  constexpr double kFewestEffects = 2;
  // Where all objects go the same way there is just one program, such as a controller's, and its
  // flow is all that can be learned.
  constexpr double kMostShared = 0.8;

  std::vector<bool> is_inner;
  for (const StateId state : habits.states())
    is_inner.push_back(sample.frame.is_inner(habits, state));
  if (std::ranges::count(is_inner, true) < kFewestStates ||
      effects_per_event(habits) < kFewestEffects)
    return false;
  const double shared = share_visited(habits, is_inner, corpus);
  // The less they share, the more freedom they may show and still be different programs. But where
  // every state leads to all others, it may well be one large protocol.
  const double most_shared_freedom = share_reachable(habits, is_inner) < 0.9 ? 0.7 : 0.3;
  return shared < kMostShared && shared * freedom_of(sample.tree) < most_shared_freedom;
}

Sample by_call_site(Sample sample, const Dfa& flow) {
  discount(sample, flow, 1);
  return sample;
}

Sample for_judging(Sample sample, const std::optional<Dfa>& flow) {
  // Evidence allows for clients that dislike a call. Programmers who choose apart share no dislike.
  constexpr double kWorthOfACallSite = 4;
  if (flow) discount(sample, *flow, kWorthOfACallSite);
  return sample;
}

}  // namespace heddle
