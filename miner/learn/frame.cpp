#include "learn/frame.h"

#include "automata/explore.h"
#include "learn/completion.h"

namespace heddle {
namespace {

struct Places {
  double at_boundary = 0;
  double inside = 0;
};

EventSet boundary_events(const std::vector<Places>& places, bool tolerant) {
  EventSet events;
  double all = 0;
  double exclusive = 0;
  for (const EventId event : Ids<EventId>(places.size())) {
    const auto [at_boundary, inside] = places[index(event)];
    all += at_boundary;
    const double exceptions =
        tolerant ? std::max(at_boundary / 100, std::min(at_boundary / 30, 1.0)) : 0;
    if (at_boundary == 0 || inside > exceptions) continue;
    events.push_back(event);
    exclusive += at_boundary;
  }
  // Where most objects begin or end with ordinary calls, a rare call that came there means nothing.
  return 2 * exclusive >= all ? events : EventSet{};
}

}  // namespace

bool is_idiom(const Dfa& dfa, StateId lasting, StateId brief) {
  constexpr std::size_t kFewestReturns = 3;
  std::size_t loops = 0;
  std::size_t returns = 0;
  std::size_t stays = 0;
  for (const EventId event : dfa.events()) {
    if (dfa.next(lasting, event) != lasting) continue;
    ++loops;
    if (dfa.next(brief, event) == lasting) ++returns;
    if (dfa.next(brief, event) == brief) ++stays;
  }
  return returns >= kFewestReturns && returns > 2 * stays && 2 * returns >= loops;
}

Dfa Frame::impose(const Dfa& dfa, const PrefixTree& tree) const {
  const Dfa completed = complete(dfa);
  const auto fresh = static_cast<StateId>(dfa.size());
  const auto closed = static_cast<StateId>(dfa.size() + 1);
  const auto step = [&](StateId state, EventId event) -> std::optional<StateId> {
    if (state == closed || contains(closers, event)) return closed;
    if (state != fresh && contains(observers, event)) return state;
    return completed.next(state == fresh ? kStart : state, event);
  };
  return fit(
      explore(
          dfa.event_count(), openers.empty() ? kStart : fresh, [](StateId) { return true; }, step),
      tree);
}

bool Frame::is_inner(const Dfa& dfa, StateId state) const {
  return state == kStart ? openers.empty() : closers.empty() || !dfa.allowed(state).empty();
}

Frame find_frame(const Corpus& corpus, bool tolerant) {
  std::vector<Places> first(corpus.alphabet.size());
  std::vector<Places> last(corpus.alphabet.size());
  for (const TraceId trace : corpus.traces()) {
    const auto objects = static_cast<double>(corpus.objects(trace));
    const TraceView events = corpus[trace];
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (events[i] == kGap) continue;
      Places& as_first = first[index(events[i])];
      Places& as_last = last[index(events[i])];
      if (i == 0) as_first.at_boundary += objects;
      if (i > 0 && events[i - 1] != kGap) as_first.inside += objects;
      if (i + 1 == events.size()) as_last.at_boundary += objects;
      if (i + 1 < events.size() && events[i + 1] != kGap) as_last.inside += objects;
    }
  }
  return {boundary_events(first, tolerant), boundary_events(last, tolerant), {}};
}

EventSet find_idiom_events(const Dfa& dfa, const Counts& counts) {
  std::vector<double> votes(dfa.event_count());
  dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    if (from != to) votes[index(event)] += counts(from, event) * (is_idiom(dfa, from, to) ? 1 : -1);
  });
  EventSet events = all_events(dfa.event_count());
  std::erase_if(events, [&](EventId event) { return votes[index(event)] <= 0; });
  return events;
}

}  // namespace heddle
