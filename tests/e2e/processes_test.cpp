#include "core/text.h"
#include "program.h"

namespace heddle::testing {
namespace {

class Processes : public ProgramTest {
 protected:
  void SetUp() override { build("processes.c", "-O2 -rdynamic plain_box.o"); }

  std::vector<std::string> traces_of(const std::string& scenario) {
    const Outcome outcome = trace(scenario);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(findings(), IsEmpty());
    return traces();
  }
};

TEST_F(Processes, AForkedChildSeesInheritedObjectsAsFragments) {
  EXPECT_THAT(traces_of("forks"),
              UnorderedElementsAre("new free", "... empty:TRUE ...", "new free"));
}

TEST_F(Processes, AVforkChildIsMuted) { EXPECT_THAT(traces_of("vforks"), ElementsAre("new free")); }

TEST_F(Processes, ExecCutsObjectsShortWithoutLeaking) {
  EXPECT_THAT(traces_of("execs"), ElementsAre("new ...", "new free"));
}

TEST_F(Processes, ADaemonThatClosesEveryDescriptorIsFollowed) {
  EXPECT_THAT(traces_of("daemonizes"), ElementsAre("new free"));
}

TEST_F(Processes, ALongjmpDoesNotLeaveTheObjectMuted) {
  EXPECT_THAT(traces_of("jumps"), ElementsAre("new ... empty:TRUE free"));
}

TEST_F(Processes, SignalHandlersLoseNothing) {
  const Outcome outcome = trace("signals", "-k 1");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err,
              HasSubstr(with_commas(std::stoull(outcome.out)) + " events on 2 objects"));
  EXPECT_EQ(read("out/box.traces").find("..."), std::string::npos);
}

TEST_F(Processes, JumpingOutOfProbesRaisesNoAlarm) {
  EXPECT_THAT(traces_of("signal_jumps"), ElementsAre(::testing::EndsWith(" free")));
}

TEST_F(Processes, ALibraryWithItsOwnRuntimeSharesTheObjects) {
  output_of("clang-19 -shared -fPIC $(heddle flags --api box.toml) plugin.c -o plugin.so");
  EXPECT_THAT(traces_of("plugins"), ElementsAre("new free", "new free"));
}

TEST_F(Processes, TheProgramNoticesNothingWhereverItRuns) {
  const std::string plain = output_of("clang-19 processes.c box.c -o plain; ./plain looks_around");
  EXPECT_EQ(output_of("./app looks_around"), plain);
  EXPECT_EQ(output_of("HEDDLE_SOCKET=$PWD/nobody HEDDLE_RUN=x ./app looks_around"), plain);
  EXPECT_EQ(trace("looks_around").out, plain);
  EXPECT_EQ(output_of("ldd app | grep -c 'stdc++' || true"), "0\n");
}

TEST_F(Processes, AFileSizeLimitStopsTracingAndNotTheProgram) {
  const Outcome outcome = run("heddle run -o out -- bash -c 'ulimit -f 100; ./app looks_around'");
  EXPECT_THAT(outcome.out, ::testing::EndsWith(" 1\n"));
  EXPECT_THAT(outcome.err, HasSubstr("could not make its shared memory"));
  EXPECT_EQ(outcome.status, 2);
}

TEST_F(Processes, TheProgramOutlivesAKilledCollector) {
  EXPECT_EQ(output_of("heddle run -o out -- ./app orphaned | cat"), "finished\n");
}

TEST_F(Processes, TheCommandKeepsItsStreamsAndItsFailure) {
  const Outcome outcome =
      run("echo in | heddle run -o out --miner ktails -- sh -c './app vforks; cat; exit 7'");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, "in\n");
  EXPECT_THAT(traces(), ElementsAre("new free"));
}

TEST_F(Processes, TerminationIsPassedOnAndTheTracesAreKept) {
  const Outcome outcome =
      run("heddle run -o out --miner ktails -- sh -c './app vforks; kill $PPID; exec sleep 60'");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(traces(), ElementsAre("new free"));
}

}  // namespace
}  // namespace heddle::testing
