#include "program.h"

namespace heddle::testing {
namespace {

class Lifetimes : public ProgramTest {
 protected:
  void SetUp() override {
    build("lifetimes.c", "-O2 -rdynamic plain_box.o");
    write("box.spec", "after new, eventually free");
  }
  std::vector<std::string> traces_of(const std::string& scenario) {
    const Outcome outcome = trace(scenario, "--check box.spec");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return traces();
  }
};

TEST_F(Lifetimes, TheProgramsOwnMallocMayMakeCalls) {
  ASSERT_EQ(trace("allocates").status, 0);
  EXPECT_THAT(traces("motor"), ElementsAre(HasSubstr("motor_start")));
}

TEST_F(Lifetimes, CallsBeforeMainAndAfterExitAreSeen) {
  ASSERT_EQ(
      run("LIFELONG=1 heddle run -o out --miner ktails --check box.spec -- ./app outlasts").status,
      0);
  EXPECT_THAT(traces(), ElementsAre("new empty:TRUE free"));
}

TEST_F(Lifetimes, ACancelledCallLeavesAGapAndTheCleanUpIsSeen) {
  EXPECT_THAT(traces_of("cancels"), ElementsAre("new ... free"));
}

TEST_F(Lifetimes, SeveralLibrariesComeAndGo) {
  output_of(
      "for name in one other; do cp plugin.c $name.c; clang-19 -shared -fPIC $(heddle flags --api "
      "box.toml) $name.c -o $name.so; done");
  EXPECT_EQ(traces_of("reloads"), std::vector<std::string>(200, "new free"));
}

TEST_F(Lifetimes, AHandlerOnAHigherStackIsNotTakenForAJump) {
  ASSERT_EQ(traces_of("alternates").size(), 1);
  EXPECT_EQ(read("out/box.traces").find("..."), std::string::npos);
  EXPECT_GE(std::stoi(output_of("grep -o motor_stop out/motor.traces | wc -l")), 500);
}

using Mutexes = ProgramTest;

TEST_F(Mutexes, ContentionWaitsAndCancellationRaiseNoAlarmAndADoubleUnlockDoes) {
  write("mutex.spec", "free -> held on lock wake\nheld -> free on unlock wait");
  for (const std::string options : {"", "-fexceptions"}) {
    output_of("clang-19 -O2 -pthread $(heddle flags --api pthread) mutexes.c -o app " + options);
    const Outcome outcome = trace("", "--check mutex.spec");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(output_of("grep -o lock:OK out/mutex.traces | wc -l"), "80002\n");
    EXPECT_LE(std::stoi(output_of("grep -oF ... out/mutex.traces | wc -l")), 4);
    trace("twice", "--check mutex.spec");
    EXPECT_THAT(findings(),
                ElementsAre("violation unlock " + place_of("mutexes.c", "twice") + " x1"));
  }
}

}  // namespace
}  // namespace heddle::testing
