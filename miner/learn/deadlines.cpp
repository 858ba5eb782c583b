#include "learn/deadlines.h"

#include <algorithm>

#include "core/sort_unique.h"

namespace heddle {
namespace {

constexpr std::size_t kFewestCases = 50;

/// Times that spread more than this, from the median to the longest, are waits and not deadlines.
constexpr Micros kWidestSpread = 3;

/// Rounds up to two digits, of which the second is 0 or 5.
Micros round_up(Micros time) {
  Micros step = 1;
  while (time > 100 * step) step *= 10;
  if (time > 10) step *= 5;
  return (time + step - 1) / step * step;
}

class DeadlineMiner {
 public:
  DeadlineMiner(std::span<const TimedTrace> traces, const Alphabet& alphabet, const Model& model)
      : alphabet_(alphabet), dfa_(project(model, alphabet)), places_(alphabet.size()) {
    for (const TimedTrace& trace : traces) {
      for (std::size_t i = 0; i < trace.events.size(); ++i) {
        const bool is_known = trace.events[i] != kGap && trace.times[i] != kNoTime;
        if (is_known) places_[index(trace.events[i])].push_back(events_.size());
        events_.push_back(is_known ? trace.events[i] : kGap);
        times_.push_back(trace.times[i]);
      }
      events_.push_back(kGap);
      times_.push_back(kNoTime);
    }
  }

  std::optional<Deadline> deadline_after(EventId event) const {
    if (places_[index(event)].size() < kFewestCases) return std::nullopt;
    std::optional<Deadline> best;
    for (const EventId answer : answers_to(event)) {
      const std::optional<Deadline> deadline = measure(event, {answer});
      if (deadline && (!best || deadline->within < best->within)) best = deadline;
    }
    return best ? best : measure(event, reached(event, all_events(alphabet_.size())));
  }

 private:
  /// The events that come by turns with it.
  EventSet answers_to(EventId event) const {
    EventSet answers = all_events_but({event}, alphabet_.size());
    const std::vector<std::size_t>& own = places_[index(event)];
    std::erase_if(answers, [&](EventId other) {
      const std::size_t count = places_[index(other)].size();
      if (20 * count < 19 * own.size() || 19 * count > 20 * own.size()) return true;
      // An answer is nearer to the event before it than to the one after.
      Micros to_answers = 0;
      Micros rounds = 0;
      for (std::size_t i = 0; i + 1 < own.size(); i += 1 + own.size() / 256) {
        const auto next = std::ranges::upper_bound(places_[index(other)], own[i]);
        if (next == places_[index(other)].end() || times_[own[i + 1]] < times_[own[i]]) continue;
        to_answers +=
            std::clamp(times_[*next], times_[own[i]], times_[own[i + 1]]) - times_[own[i]];
        rounds += times_[own[i + 1]] - times_[own[i]];
      }
      return to_answers > rounds / 2;
    });
    return answers;
  }

  /// The events that the model allows from `event` on, up to and with one of `until`.
  EventSet reached(EventId event, const EventSet& until) const {
    std::vector<bool> is_seen(dfa_.size());
    std::vector<StateId> pending;
    const auto follow = [&](StateId from, EventId label) {
      const StateId to = dfa_.next(from, label);
      if (to == kNoState || is_seen[index(to)]) return;
      is_seen[index(to)] = true;
      pending.push_back(to);
    };
    for (const StateId state : dfa_.states()) follow(state, event);
    EventSet events;
    while (!pending.empty()) {
      const StateId state = pending.back();
      pending.pop_back();
      for (const EventId next : dfa_.allowed(state)) {
        events.push_back(next);
        if (!contains(until, next)) follow(state, next);
      }
    }
    sort_unique(events);
    return events;
  }

  std::optional<Deadline> measure(EventId event, EventSet until) const {
    std::vector<Micros> waits;
    std::vector<bool> came_between(alphabet_.size());
    Micros longest = 0;
    std::size_t at = 0;
    for (const std::size_t start : places_[index(event)]) {
      if (start < at) continue;
      for (at = start + 1; events_[at] != kGap && !contains(until, events_[at]); ++at)
        came_between[index(events_[at])] = true;
      const bool was_met = events_[at] != kGap;
      longest = std::max(longest, times_[was_met ? at : at - 1] - times_[start]);
      if (was_met) waits.push_back(times_[at] - times_[start]);
    }
    if (waits.size() < kFewestCases) return std::nullopt;
    const auto median = waits.begin() + std::ssize(waits) / 2;
    std::ranges::nth_element(waits, median);
    if (*median == 0 || longest / kWidestSpread > *median) return std::nullopt;

    // Of a path that the model allows and no trace took, nothing is known.
    EventSet stops = all_events(alphabet_.size());
    std::erase_if(stops, [&](EventId other) { return came_between[index(other)]; });
    until = reached(event, stops);
    std::erase_if(until, [&](EventId other) { return came_between[index(other)]; });
    if (until.empty()) return std::nullopt;
    Deadline deadline{{alphabet_.name(event)},
                      alphabet_.names(until),
                      round_up(2 * longest),
                      waits.size(),
                      longest};
    std::ranges::sort(deadline.until);
    const auto is_start = [&](const std::string& name) { return deadline.starts_at(name); };
    return std::ranges::count_if(alphabet_.names(), is_start) == 1 ? std::optional(deadline)
                                                                   : std::nullopt;
  }

  const Alphabet& alphabet_;
  Dfa dfa_;
  // All traces in a row, with a gap after each.
  Trace events_;
  std::vector<Micros> times_;
  std::vector<std::vector<std::size_t>> places_;  ///< Of each event.
};

}  // namespace

std::vector<Deadline> mine_deadlines(std::span<const TimedTrace> traces, const Alphabet& alphabet,
                                     const Model& model) {
  if (traces.empty()) return {};
  const DeadlineMiner miner(traces, alphabet, model);
  std::vector<Deadline> deadlines;
  for (const EventId event : alphabet.events()) {
    const std::optional<Deadline> deadline = miner.deadline_after(event);
    if (!deadline) continue;
    const auto twin = std::ranges::find_if(deadlines, [&](const Deadline& other) {
      return other.until == deadline->until && other.within == deadline->within;
    });
    if (twin == deadlines.end()) {
      deadlines.push_back(*deadline);
    } else {
      twin->after.insert(std::ranges::upper_bound(twin->after, deadline->after[0]),
                         deadline->after[0]);
      twin->cases += deadline->cases;
      twin->longest = std::max(twin->longest, deadline->longest);
    }
  }
  std::ranges::sort(deadlines, [](const Deadline& a, const Deadline& b) {
    return std::tie(b.cases, a.after) < std::tie(a.cases, b.after);
  });
  deadlines.resize(std::min(deadlines.size(), Deadline::kMost));
  return deadlines;
}

}  // namespace heddle
