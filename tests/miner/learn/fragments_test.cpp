#include <gmock/gmock.h>

#include "learn/mine.h"
#include "model/diff.h"
#include "model/spec_format.h"
#include "monitor/monitor.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

TEST(Fragments, AnObjectThatWasNeverSeenToStartStillGivesEvidence) {
  std::string trace = "...";
  for (int i = 0; i < 100; ++i) trace += " lock unlock";
  Monitor monitor(mine(corpus_of({trace + " ..."}), {.use_transformer = false}).model);
  EXPECT_THAT(monitor.judge(trace_of("... unlock lock unlock ...", monitor.alphabet())),
              ::testing::IsEmpty());
  EXPECT_THAT(monitor.judge(trace_of("... lock unlock unlock ...", monitor.alphabet())),
              ::testing::ElementsAre(::testing::Field(&Fault::kind, FindingKind::kViolation)));
}

/// A machine that goes round twelve states on six events, with detours, of which one is very rare.
TEST(Fragments, CyclesAreLearnedFromOneEndlessTraceWithHoles) {
  const Model machine =
      to_model(parse_spec("off -> s0 on boot\ns0 -> s1 on a\ns1 -> s2 on b\ns2 -> s3 on c\ns3 -> "
                          "s4 on a\ns4 -> s5 on d\ns5 -> s0 on e\n"
                          "s2 -> t0 on d\nt0 -> t1 on b\nt1 -> t0 on e\nt1 -> s4 on c\ns5 -> u0 on "
                          "jam\nu0 -> u1 on c\nu1 -> u2 on a\nu2 -> s0 on b\n",
                          ""));
  const EventId jam = *machine.alphabet.find("jam");
  for (const double loss : {0.0, 0.02}) {
    Random random(3);
    Trace trace;
    for (StateId state = kStart; trace.size() < 400'000;) {
      const std::vector<EventId> allowed = machine.dfa.allowed(state);
      const EventId event = allowed[random.below(allowed.size())];
      if (event == jam && (trace.size() < 200'000 || !random.chance(0.002))) continue;
      state = machine.dfa.next(state, event);
      trace.push_back(trace.size() > 20 && trace.back() != kGap && random.chance(loss) ? kGap
                                                                                       : event);
    }
    trace.push_back(kGap);
    Corpus corpus(machine.alphabet);
    corpus.add(trace);
    EXPECT_EQ(spell(diff(machine, mine(corpus, {.use_transformer = false}).model)), "") << loss;
  }
}

}  // namespace
}  // namespace heddle::testing
