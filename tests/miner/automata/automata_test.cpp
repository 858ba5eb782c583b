#include <gmock/gmock.h>

#include <set>

#include "automata/accuracy.h"
#include "automata/minimize.h"
#include "automata/product.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

constexpr int kRounds = 300;
constexpr std::size_t kEvents = 2;

bool simulate(const Nfa& nfa, TraceView trace) {
  std::set<StateId> states(nfa.initial.begin(), nfa.initial.end());
  for (const EventId event : trace) {
    std::set<StateId> next;
    for (const Edge& edge : nfa.edges) {
      if (edge.event == event && states.contains(edge.from)) next.insert(edge.to);
    }
    states = next;
  }
  return std::ranges::any_of(nfa.accepting, [&](StateId state) { return states.contains(state); });
}

TEST(Automata, DeterminizingKeepsTheLanguage) {
  Random random(1);
  for (int round = 0; round < kRounds; ++round) {
    const Nfa nfa = random_nfa(random, 5, kEvents);
    const Dfa dfa = determinize(nfa);
    for (const Trace& trace : every_trace(kEvents, 6))
      ASSERT_EQ(dfa.accepts(trace), simulate(nfa, trace));
  }
}

TEST(Automata, MinimizingLeavesOneStateForEachResidual) {
  Random random(2);
  const std::vector<Trace> traces = every_trace(kEvents, 7);
  for (int round = 0; round < kRounds; ++round) {
    const Dfa dfa = reachable_part(random_dfa(random, 7, kEvents));
    const Dfa minimal = minimize(dfa);
    std::set<std::vector<bool>> residuals;
    for (const StateId state : dfa.states()) {
      std::vector<bool> accepted;
      for (const Trace& trace : traces) {
        const StateId last = dfa.run(trace, state);
        accepted.push_back(last != kNoState && dfa.accepting(last));
      }
      if (state == kStart || std::ranges::count(accepted, true) > 0) residuals.insert(accepted);
    }
    ASSERT_EQ(minimal.size(), residuals.size());
    for (const Trace& trace : traces) ASSERT_EQ(minimal.accepts(trace), dfa.accepts(trace));
    ASSERT_EQ(minimize(subtract(dfa, subtract(random_dfa(random, 4, kEvents), dfa))), minimal);
  }
}

TEST(Automata, ProductsAndShortestWitnessesAgreeWithEnumeration) {
  Random random(3);
  const std::vector<Trace> traces = every_trace(kEvents, 8);
  for (int round = 0; round < kRounds; ++round) {
    const Dfa a = random_dfa(random, 3, kEvents);
    const Dfa b = random_dfa(random, 3, kEvents);
    const Dfa both = intersect(a, b);
    std::optional<Trace> shortest;
    for (const Trace& trace : traces) {
      ASSERT_EQ(both.accepts(trace), a.accepts(trace) && b.accepts(trace));
      if (!shortest && a.accepts(trace) && !b.accepts(trace)) shortest = trace;
    }
    ASSERT_EQ(find_difference(a, b), shortest);
  }
}

TEST(Automata, BlowUpEndsInAClearError) {
  // "The 30th event from the end is e0" needs 2^30 deterministic states.
  Nfa nfa{
      31, 2, {kStart}, {StateId{30}}, {{kStart, EventId{1}, kStart}, {kStart, EventId{0}, kStart}}};
  for (std::uint32_t i = 0; i < 30; ++i) {
    nfa.edges.push_back({StateId{i}, EventId{0}, StateId{i + 1}});
    if (i > 0) nfa.edges.push_back({StateId{i}, EventId{1}, StateId{i + 1}});
  }
  EXPECT_THAT(error_from([&] { determinize(nfa); }), ::testing::HasSubstr("past 200000 states"));
}

TEST(Automata, AccuracyIsTheChanceThatAWalkIsAccepted) {
  // A walk of (a|b)* avoids b with chance 1/3 + 1/9 + ... = 1/2.
  Dfa only_a = Dfa::universal(2);
  only_a.set_edge(kStart, EventId{1}, kNoState);
  const Accuracy accuracy = compare(Dfa::universal(2), only_a);
  EXPECT_NEAR(accuracy.precision, 0.5, 1e-9);
  EXPECT_NEAR(accuracy.recall, 1, 1e-9);
  EXPECT_NEAR(accuracy.f(), 2.0 / 3, 1e-9);
  EXPECT_EQ(compare(Dfa(2), only_a).f(), 0);
}

}  // namespace
}  // namespace heddle::testing
