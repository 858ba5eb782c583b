#include "program.h"

namespace heddle::testing {
namespace {

class Threads : public ProgramTest {
 protected:
  void SetUp() override { build("threads.c"); }

  std::string tally() const {
    return output_of("grep -v '^#' out/box.traces | sort | uniq -c | xargs");
  }
};

TEST_F(Threads, TenMillionEventsArriveInOrderAndOnePlantedBugIsReportedOnce) {
  write("box.fsm",
        "1\n0\n1\n5\n6\n0 1 new\n1 2 empty:TRUE\n2 3 put(TOP):OK\n3 4 empty:FALSE\n"
        "3 3 put_twice:ZERO\n4 5 free\n");
  const Outcome clean = trace("handover", "--check box.fsm");
  EXPECT_EQ(clean.status, 0);
  EXPECT_THAT(clean.err, HasSubstr("10,000,000 events on 2,000,000 objects"));
  EXPECT_EQ(tally(), "2000000 new empty:TRUE put(TOP):OK empty:FALSE free\n");
  EXPECT_THAT(findings(), IsEmpty());

  const Outcome faulty = trace("planted", "--check box.fsm");
  EXPECT_EQ(faulty.status, 1);
  EXPECT_THAT(faulty.err, HasSubstr("10,000,000 events on 2,000,000 objects"));
  EXPECT_THAT(findings(),
              ElementsAre("violation put_twice:ZERO " + place_of("threads.c", "planted") + " x1"));
}

TEST_F(Threads, MoreThreadsThanRingsComeAndGo) {
  ASSERT_EQ(trace("many").status, 0);
  EXPECT_EQ(tally(), "10000 new free\n");
  EXPECT_EQ(traces("worker"), std::vector<std::string>(10000, "motor_start"));
}

TEST_F(Threads, OverlappingCallsAreSetApartByGaps) {
  ASSERT_EQ(trace("overlap").status, 0);
  EXPECT_THAT(traces(), ElementsAre("new ... empty:TRUE visit free",
                                    "new ... empty:TRUE ... visit ... free"));
}

}  // namespace
}  // namespace heddle::testing
