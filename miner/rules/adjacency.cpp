#include "rules/adjacency.h"

#include "automata/minimize.h"
#include "rules/templates.h"

namespace heddle {

Adjacency::Adjacency(const Corpus& corpus)
    : counts_(corpus.alphabet.size() + 1, corpus.alphabet.size()) {
  for (const TraceId trace : corpus.traces()) {
    for_each_piece(corpus[trace], [&](const Piece& piece) {
      for_each_pair(piece, [&](EventId first, EventId second) {
        counts_(static_cast<StateId>(first), second) += corpus.objects(trace);
      });
    });
  }
}

std::vector<Rule> mine_adjacent_invariants(const Adjacency& pairs, std::uint64_t min_support) {
  const std::size_t event_count = index(pairs.boundary());
  std::vector<Rule> rules;
  for (const EventId event : pairs.events()) {
    EventSet followers;
    EventSet leaders;
    std::uint64_t followed = 0;
    std::uint64_t led = 0;
    for (const EventId other : pairs.symbols()) {
      followed += pairs.count(event, other);
      led += pairs.count(other, event);
      if (pairs.count(event, other) > 0) followers.push_back(other);
      if (pairs.count(other, event) > 0) leaders.push_back(other);
    }
    const auto is_one_event = [&](const EventSet& set) {
      return set.size() == 1 && set[0] != pairs.boundary();
    };
    if (followed >= min_support && is_one_event(followers)) {
      rules.push_back(
          instantiate(Template::kAlwaysImmediatelyFollowed, event, followers[0], event_count));
    } else if (followed >= min_support) {
      rules.push_back({.after = {event},
                       .barred = all_events_but(followers, event_count),
                       .until = all_events(event_count)});
    }
    if (led >= min_support && is_one_event(leaders)) {
      rules.push_back(
          instantiate(Template::kAlwaysImmediatelyPreceded, event, leaders[0], event_count));
    }
  }
  std::erase_if(rules, [](const Rule& rule) { return rule.barred.empty() && !rule.bars_end; });
  return rules;
}

Accuracy pair_accuracy(const Dfa& dfa, const Corpus& corpus, const Adjacency& pairs) {
  const Dfa minimal = minimize(dfa);
  Table<std::uint8_t> possible(minimal.event_count() + 1, minimal.event_count());
  Table<std::uint8_t> entered_by(minimal.size(), minimal.event_count());
  const auto add_pairs = [&](EventId first, StateId state) {
    if (std::exchange(entered_by(state, first), 1) != 0) return;
    const auto row = static_cast<StateId>(first);
    for (const EventId second : minimal.allowed(state)) possible(row, second) = 1;
    if (minimal.accepting(state)) possible(row, pairs.boundary()) = 1;
  };
  add_pairs(pairs.boundary(), kStart);
  minimal.for_each_edge([&](StateId, EventId event, StateId to) { add_pairs(event, to); });

  double in_automaton = 0;
  double in_both = 0;
  for (const EventId first : pairs.symbols()) {
    for (const EventId second : pairs.symbols()) {
      if (possible(static_cast<StateId>(first), second) == 0) continue;
      ++in_automaton;
      if (pairs.count(first, second) > 0) ++in_both;
    }
  }
  std::uint64_t accepted = 0;
  for (const TraceId trace : corpus.traces()) {
    const Piece piece = first_piece(corpus[trace]);
    if (piece.ends ? minimal.accepts(piece.events) : minimal.run(piece.events) != kNoState) {
      accepted += corpus.objects(trace);
    }
  }
  return {in_automaton > 0 ? in_both / in_automaton : 0,
          static_cast<double>(accepted) / static_cast<double>(corpus.object_count())};
}

}  // namespace heddle
