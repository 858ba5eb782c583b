#include <gmock/gmock.h>

#include "learn/mine.h"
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

}  // namespace
}  // namespace heddle::testing
