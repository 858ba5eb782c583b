#include "learn/stretches.h"

#include <absl/container/flat_hash_map.h>

#include "automata/minimize.h"
#include "automata/nfa.h"
#include "core/sort_unique.h"
#include "learn/completion.h"

namespace heddle {
namespace {

constexpr std::size_t kMostEvents = 90'000;
constexpr std::size_t kLongestBeginning = kMostEvents / 3;

/// So many events into a stretch, the learner is taken to know the state.
constexpr std::size_t kSettling = 8;

/// Each triple of events is shown this often, if it occurs so often, with this much around it.
constexpr std::size_t kShowings = 12;
constexpr std::size_t kContext = 24;

constexpr std::size_t kChunk = 1024;

TraceView beginning_of(TraceView trace) {
  const TraceView events = first_piece(trace).events;
  return events.first(std::min(events.size(), kLongestBeginning));
}

class Stretches {
 public:
  explicit Stretches(const Corpus& whole)
      : corpus(whole.alphabet), past_(corpus.alphabet.intern("\u2026")) {
    std::vector<Piece> later;
    for (const TraceId trace : whole.traces()) {
      for_each_piece(whole[trace], [&](Piece piece) {
        const std::size_t seen = piece.starts ? beginning_of(whole[trace]).size() : 0;
        if (seen > 0) add(piece, 0, seen);
        if (seen < piece.events.size())
          later.push_back(
              {piece.events.subspan(seen - std::min(seen, kContext)), false, piece.ends});
      });
    }
    for (const Piece& piece : later) add_rare(piece);
    for (const Piece& piece : later) {
      for (std::size_t at = 0; at < piece.events.size() && corpus.distinct_length() < kMostEvents;
           at += kChunk)
        add(piece, at, at + kChunk);
    }
  }

  Corpus corpus;

 private:
  std::size_t& showings(TraceView events, std::size_t last) {
    return showings_[{events[last - 2], events[last - 1], events[last]}];
  }

  void add(const Piece& piece, std::size_t begin, std::size_t end) {
    end = std::min(end, piece.events.size());
    Trace trace(piece.starts ? 0 : 1, past_);
    std::ranges::copy(piece.events.first(end).subspan(begin), std::back_inserter(trace));
    for (std::size_t i = begin + (piece.starts ? 2 : kSettling); i < end; ++i)
      ++showings(piece.events, i);
    if (!piece.ends || end < piece.events.size()) trace.push_back(kGap);
    corpus.add(trace);
  }

  void add_rare(const Piece& piece) {
    for (std::size_t i = kSettling;
         i < piece.events.size() && corpus.distinct_length() < 2 * kMostEvents / 3; ++i) {
      if (showings(piece.events, i) >= kShowings) continue;
      add(piece, i - std::min(i, kContext), i + kContext);
      i += kContext - 1;
    }
  }

  EventId past_;
  absl::flat_hash_map<std::tuple<EventId, EventId, EventId>, std::size_t> showings_;
};

/// A beginning that was seen once gives the search no reason to tell its states apart. So it joins
/// the rest at its first event from which on it needs no edge of its own.
void add_only_beginning(TraceView events, Nfa& nfa) {
  Dfa rest(nfa.event_count);
  while (rest.size() < nfa.state_count) rest.add_state();
  for (const Edge& edge : nfa.edges) rest.set_edge(edge.from, edge.event, edge.to);
  auto state = static_cast<StateId>(nfa.state_count++);
  nfa.initial = {state};
  for (std::size_t i = 0; i < events.size(); ++i) {
    for (const StateId to : rest.states()) {
      if (rest.run(events.subspan(i + 1), to) != kNoState)
        return nfa.edges.push_back({state, events[i], to});
    }
    nfa.edges.push_back({state, events[i], static_cast<StateId>(nfa.state_count++)});
    state = nfa.edges.back().to;
  }
}

}  // namespace

bool lies_mostly_in_stretches(const Corpus& corpus) {
  std::size_t in_sight = 0;
  for (const TraceId trace : corpus.traces()) in_sight += beginning_of(corpus[trace]).size();
  return in_sight <= kMostEvents / 2 &&
         corpus.distinct_length() > 3 * (in_sight + corpus.size()) + kSettling;
}

Dfa learn_from_stretches(const Corpus& corpus, const std::function<Dfa(const Corpus&)>& learn) {
  const Corpus shown = sort_corpus(Stretches(corpus).corpus).corpus;
  const Dfa learned = complete(learn(shown));
  std::vector<EventId> original;
  original.reserve(shown.alphabet.size());
  for (const std::string& name : shown.alphabet.names())
    original.push_back(corpus.alphabet.find(name).value_or(kGap));

  // The edges by which a stretch finds its state are no part of the protocol.
  Nfa nfa{learned.size(), corpus.alphabet.size()};
  std::vector<StateId> visited;
  std::vector<TraceView> beginnings;
  for (const TraceId trace : corpus.traces()) {
    if (corpus[trace][0] != kGap) beginnings.push_back(beginning_of(corpus[trace]));
  }
  const bool begins_once = beginnings.size() == 1 && beginnings[0].size() > 2 * kSettling;
  for (const TraceId trace : shown.traces()) {
    const Piece piece = first_piece(shown[trace]);
    const bool starts = original[index(piece.events[0])] != kGap;
    if (starts) nfa.initial = {kStart};
    StateId state = kStart;
    for (std::size_t i = 0; i < piece.events.size(); ++i) {
      const StateId from = std::exchange(state, learned.next(state, piece.events[i]));
      if ((!starts || begins_once) && i <= std::min(kSettling, piece.events.size() / 2)) continue;
      nfa.edges.push_back({from, original[index(piece.events[i])], state});
      visited.push_back(from);
    }
    if (piece.ends) nfa.accepting.push_back(state);
  }
  if (begins_once)
    add_only_beginning(beginnings[0].first(std::min(beginnings[0].size(), 2 * kContext)), nfa);
  sort_unique(nfa.edges);
  sort_unique(visited);
  if (nfa.initial.empty()) nfa.initial = visited;
  return let_finish(determinize(nfa));
}

Counts count_after_gaps(const Dfa& dfa, const Corpus& corpus, bool counts_objects) {
  Counts counts(dfa.size(), dfa.event_count());
  std::vector<StateId> states;
  for (const TraceId trace : corpus.traces()) {
    const double weight = counts_objects ? static_cast<double>(corpus.objects(trace)) : 1;
    for_each_piece(corpus[trace], [&](const Piece& piece) {
      if (piece.starts) return;
      states.clear();
      for (const StateId state : dfa.states()) states.push_back(state);
      for (const EventId event : piece.events) {
        if (states.size() == 1) counts(states[0], event) += weight;
        for (StateId& state : states) state = dfa.next(state, event);
        std::erase(states, kNoState);
        if (states.size() > 1) sort_unique(states);
      }
    });
  }
  return counts;
}

}  // namespace heddle
