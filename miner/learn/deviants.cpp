#include "learn/deviants.h"

#include <cmath>

#include "learn/log_gamma.h"

namespace heddle {
namespace {

/// A mistake that more of the objects make is a habit.
constexpr double kLargestShare = 0.03;
/// A slip that is learned can cost a state, and a rare edge that is left out only itself.
constexpr double kCostOfLearningASlip = 6;
constexpr double kFalseDiscoveryRate = 0.2;
/// Keeps a small automaton, with few edges to test, from being judged leniently.
constexpr std::size_t kExtraTests = 10;

/// Fewer odd edges are particular mistakes, and say nothing of others.
constexpr std::size_t kFewestScattered = 3;

struct Suspect {
  double chance;  ///< That an allowed edge would be taken so rarely.
  StateId state;
  EventId symbol;
  double count;
  double share_of_slips;  ///< Of slips made anywhere at random, those that would land here.
  auto operator<=>(const Suspect&) const = default;
};

/// The caller does not choose a call's outcome, so a rare one is no mistake.
bool is_outcome_of_common_call(const Counts& counts, StateId state, EventId event,
                               const Alphabet& alphabet) {
  for (const EventId other : alphabet.events()) {
    if (other != event && counts(state, other) > counts(state, event) &&
        call_of(alphabet.name(other)) == call_of(alphabet.name(event))) {
      return true;
    }
  }
  return false;
}

/// For each state, the share of its visits that are independent choices.
std::vector<double> independence_of(const Dfa& dfa, const Sample& sample) {
  const std::vector<StateId> states = run_tree(dfa, sample.tree);
  std::vector<double> independent(dfa.size(), 1);
  std::vector<double> all(dfa.size(), 1);
  for (std::size_t i = 1; i < sample.tree.size(); ++i) {
    const PrefixTree::Node& node = sample.tree.nodes[i];
    if (states[node.parent] == kNoState) continue;
    independent[index(states[node.parent])] += node.objects * sample.independence[i];
    all[index(states[node.parent])] += node.objects;
  }
  std::ranges::transform(independent, all, independent.begin(), std::divides());
  return independent;
}

/// Most suspect first. Clients' liking for an edge is taken to be exponentially distributed.
std::vector<Suspect> rank_edges(const Dfa& dfa, const Corpus& corpus, const Sample& sample,
                                double repeat_power) {
  const Frame& frame = sample.frame;
  const Counts counts = count_symbols(dfa, corpus);
  const std::vector<double> independence = independence_of(dfa, sample);
  const Counts expected = expected_counts(counts);
  const auto objects = static_cast<double>(corpus.object_count());
  std::vector<Suspect> suspects;
  const auto all_visits = static_cast<double>(corpus.event_count() + corpus.object_count());
  for (const StateId state : counts.states()) {
    const auto rare =
        1 + std::ranges::count_if(counts.row(state), [](double count) { return count <= 1; });
    for (const EventId symbol : counts.symbols()) {
      const double count = counts(state, symbol);
      if (count <= 0) continue;
      const bool is_end = symbol == counts.end_symbol();
      double chance = std::pow(count, repeat_power) /
                      (independence[index(state)] * expected(state, symbol) + 1);
      // Where nearly all objects are opened and closed, one that is not stands out by itself.
      const bool skips_boundary =
          is_end ? !frame.closers.empty()
                 : state == kStart && !frame.openers.empty() && !contains(frame.openers, symbol);
      if (skips_boundary) chance = std::min(chance, count / objects / 3);
      if (count > std::max(1.0, kLargestShare * objects) || (is_end && frame.closers.empty()) ||
          (!is_end && chance < 1 &&
           is_outcome_of_common_call(counts, state, symbol, corpus.alphabet))) {
        chance = 1;
      }
      suspects.push_back({chance, state, symbol, count,
                          total(counts.row(state)) / all_visits / static_cast<double>(rare)});
    }
  }
  std::sort(suspects.begin(), suspects.end());
  return suspects;
}

Deviants find_unopened(const Corpus& corpus, const Frame& frame) {
  Deviants unopened;
  std::uint64_t objects = 0;
  for (const TraceId trace : corpus.traces()) {
    if (corpus[trace][0] == kGap || contains(frame.openers, corpus[trace][0])) continue;
    unopened.emplace(trace, 0);
    objects += corpus.objects(trace);
  }
  return !frame.openers.empty() &&
                 static_cast<double>(objects) <=
                     kLargestShare / 2 * static_cast<double>(corpus.object_count())
             ? unopened
             : Deviants();
}

std::vector<Suspect> convict(std::vector<Suspect> suspects, double repeat_power) {
  // Benjamini and Hochberg's step-up: the more odd edges there are, the less odd each need be.
  std::size_t certain = 0;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const double share =
        static_cast<double>(i + 1) / static_cast<double>(suspects.size() + kExtraTests);
    if (suspects[i].chance <= kFalseDiscoveryRate * share) certain = i + 1;
  }
  std::vector<Suspect> guilty(suspects.begin(),
                              suspects.begin() + static_cast<std::ptrdiff_t>(certain));
  if (certain < kFewestScattered) return guilty;
  // Slips are scattered about, so an edge that they explain better than its being allowed is one.
  double slips = 0;
  for (const Suspect& suspect : guilty) slips += suspect.count;
  for (const Suspect& suspect : std::span(suspects).subspan(certain)) {
    const double due = slips * suspect.share_of_slips;
    const double as_slips =
        std::exp(suspect.count * std::log(due) - due - log_gamma(suspect.count + 1));
    if (suspect.chance < 1 &&
        kCostOfLearningASlip * as_slips > suspect.chance / std::pow(suspect.count, repeat_power))
      guilty.push_back(suspect);
  }
  return guilty;
}

}  // namespace

Deviants find_strays(const Corpus& corpus) {
  const Frame frame = find_frame(corpus, true);
  const Frame strict = find_frame(corpus, false);
  Deviants strays = find_unopened(corpus, frame);
  if (frame.openers == strict.openers && frame.closers == strict.closers) return strays;
  for (const TraceId trace : corpus.traces()) {
    const TraceView events = corpus[trace];
    for (std::size_t i = 1; i < events.size(); ++i) {
      if (events[i - 1] == kGap || events[i] == kGap) continue;
      if (contains(frame.openers, events[i]) || contains(frame.closers, events[i - 1]))
        strays.emplace(trace, i);
    }
  }
  return strays;
}

Deviants find_deviants(const Dfa& dfa, const Corpus& corpus, const Sample& sample,
                       double repeat_power) {
  const std::vector<Suspect> guilty =
      convict(rank_edges(dfa, corpus, sample, repeat_power), repeat_power);
  Deviants deviants;
  if (guilty.empty()) return deviants;
  Dfa habit = dfa;
  for (const Suspect& suspect : guilty) {
    if (suspect.symbol == sample.tree.end_symbol()) {
      habit.set_accepting(suspect.state, false);
    } else {
      habit.set_edge(suspect.state, suspect.symbol, kNoState);
    }
  }
  std::uint64_t objects = 0;
  for (const TraceId trace : corpus.traces()) {
    if (const auto position = find_departure(habit, corpus[trace])) {
      deviants.emplace(trace, *position);
      objects += corpus.objects(trace);
    }
  }
  const bool are_few = static_cast<double>(objects) <=
                       2 * kLargestShare * static_cast<double>(corpus.object_count());
  return are_few ? deviants : Deviants{};
}

std::optional<std::size_t> find_departure(const Dfa& dfa, TraceView trace) {
  StateId state = kStart;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (trace[i] == kGap) return std::nullopt;
    state = dfa.next(state, trace[i]);
    if (state == kNoState) return i;
  }
  return dfa.accepting(state) ? std::nullopt : std::optional(trace.size());
}

Corpus without(const Corpus& corpus, const Deviants& deviants) {
  Corpus kept(corpus.alphabet);
  for (const TraceId trace : corpus.traces()) {
    if (!deviants.contains(trace)) kept.add_from(corpus, trace, corpus[trace]);
  }
  return kept;
}

}  // namespace heddle
