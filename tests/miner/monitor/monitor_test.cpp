#include <gmock/gmock.h>

#include "learn/mine.h"
#include "model/spec_format.h"
#include "monitor/trace_checker.h"
#include "report/findings.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

std::string kinds(const Model& model, const char* text) {
  Monitor monitor(model);
  std::string found;
  for (const Fault& fault : monitor.judge(trace_of(text, monitor.alphabet()))) {
    found += fmt::format("{}@{} ", kFindingKindNames[index(fault.kind)], fault.position);
  }
  return found;
}

Model learned(std::uint64_t times) {
  return mine(corpus_of({"open read:OK close", "open close", "open read:OK read:OK close"}, times),
              {.use_transformer = false})
      .model;
}

TEST(Monitor, EvidenceDecidesBetweenViolationAndNovel) {
  EXPECT_EQ(kinds(learned(100), "open close read:OK read:OK"), "violation@2 ");
  EXPECT_EQ(kinds(learned(100), "open read:OK"), "leak@2 ");
  EXPECT_THAT(kinds(learned(1), "open close read:OK"), ::testing::StartsWith("novel@2 "));
  EXPECT_EQ(kinds(learned(1), "open read:OK"), "novel@2 ");
}

TEST(Monitor, AnUnseenOutcomeOrCallIsNovel) {
  EXPECT_EQ(kinds(learned(100), "open read:ERROR close"), "novel@1 ");
  EXPECT_EQ(kinds(learned(100), "open seek close"), "novel@1 ");
  EXPECT_EQ(kinds(learned(100), "open close read:ERROR"), "violation@2 ");
}

TEST(Monitor, CuttingEventsOutOfACorrectTraceNeverMakesAFault) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const Model model{.alphabet = numbered_alphabet(3), .dfa = random_dfa(random, 5, 3)};
    Monitor monitor(model);
    for (Trace trace : every_trace(3, 5)) {
      ASSERT_EQ(monitor.judge(trace).empty(), model.dfa.accepts(trace));
      if (trace.empty() || !model.dfa.accepts(trace)) continue;
      for (EventId& event : trace) event = random.chance(0.3) ? kGap : event;
      ASSERT_TRUE(monitor.judge(trace).empty());
    }
  }
}

TEST(Monitor, AFindingQuotesItsRuleAndCountsItsRepeats) {
  TraceChecker checker(to_model(parse_spec("protocol lock\nafter take, no take until give", "")));
  for (const std::size_t line : {3, 9})
    checker.check({trace_of("take peek take give", checker.alphabet()), {}, {"a.traces", line}});
  const FindingList findings = checker.findings();
  ASSERT_EQ(findings.all().size(), 1);
  EXPECT_THAT(
      to_diagnostic(findings.all()[0], true),
      ::testing::AllOf(
          ::testing::StartsWith("a.traces:3: error: take on a lock is not allowed after take "
                                "[violation]\n  history:  take peek\n"),
          ::testing::EndsWith("  rule:     after take, no take until give\n  count:    2\n")));
}

}  // namespace
}  // namespace heddle::testing
