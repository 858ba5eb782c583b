#include "learn/evidence.h"

#include <cmath>

#include "learn/stretches.h"

namespace heddle {
namespace {

/// With clients' liking for an edge exponentially distributed, an allowed edge that is due
/// `expected` times stays unseen with chance 1 / (1 + expected). The prior odds are on its being
/// allowed, since a false alarm costs more than a warning.
double sureness_from(double expected) {
  constexpr double kPriorOdds = 3;
  constexpr double kPrecision = 1000;
  return std::floor(kPrecision * expected / (expected + kPriorOdds)) / kPrecision;
}

void add_to(Counts& counts, const Counts& more) {
  for (const StateId state : counts.states()) {
    for (const EventId symbol : counts.symbols()) counts(state, symbol) += more(state, symbol);
  }
}

}  // namespace

Evidence gather_evidence(const Dfa& dfa, const Corpus& corpus, const Sample& sample,
                         const Roles& roles) {
  Counts objects = count_symbols(dfa, corpus);
  Counts choices = count_symbols(dfa, sample.tree);
  if (lies_mostly_in_stretches(corpus)) {
    add_to(objects, count_after_gaps(dfa, corpus, true));
    add_to(choices, count_after_gaps(dfa, corpus, false));
  }
  const Counts expected = expected_counts(choices);
  const Frame& frame = sample.frame;
  const EventId end = objects.end_symbol();

  double ended = 0;
  double closed = 0;
  for (const StateId state : dfa.states()) {
    ended += objects(state, end);
    if (state != kStart && !frame.is_inner(dfa, state)) closed += objects(state, end);
  }
  const bool is_normally_closed = closed > 0 && closed >= Evidence::kSure * ended;

  // Each object says for itself how it begins and ends, however like the others it is.
  const auto sureness_of = [&](StateId state, EventId symbol) {
    const bool is_outer = !frame.is_inner(dfa, state);
    const bool of_start =
        state == kStart ? is_outer : symbol != end && contains(frame.openers, symbol);
    const bool of_end = symbol == end ? is_normally_closed : is_outer && state != kStart;
    if ((of_start && !roles.creates.empty()) || (of_end && !roles.destroys.empty())) return 1.0;
    const double witnesses = of_start ? total(objects.row(kStart)) : of_end ? closed : 0;
    return sureness_from(std::max(witnesses, expected(state, symbol)));
  };

  Evidence evidence{
      corpus.object_count(), {dfa.size(), dfa.event_count()}, {dfa.size(), dfa.event_count()}};
  for (const StateId state : dfa.states()) {
    for (const EventId symbol : objects.symbols()) {
      if (symbol == end ? dfa.accepting(state) : dfa.allows(state, symbol)) {
        evidence.counts(state, symbol) = static_cast<std::uint64_t>(objects(state, symbol));
      } else {
        evidence.sureness(state, symbol) = sureness_of(state, symbol);
      }
    }
  }
  return evidence;
}

}  // namespace heddle
