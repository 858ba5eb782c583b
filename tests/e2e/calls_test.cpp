#include "program.h"

namespace heddle::testing {
namespace {

class Calls : public ProgramTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(Calls, RecordWhatTheDescriptionSays) {
  build("calls.c", std::string(GetParam()) + " box.c");

  ASSERT_EQ(trace("values").status, 0);
  EXPECT_THAT(traces(), ElementsAre("new empty:TRUE put(TOP):OK put(-5):FULL put(DEEP):OTHER "
                                    "put(7):7 empty:FALSE report free"));
  ASSERT_EQ(trace("roles").status, 0);
  EXPECT_THAT(traces(), ElementsAre("open:OK close:BUSY close:OK", "open:OK clear"));
  ASSERT_EQ(trace("handles").status, 0);
  EXPECT_THAT(traces("slot"), ElementsAre("slot_open:OK slot_close"));
  EXPECT_THAT(traces("motor"), ElementsAre("motor_start motor_stop"));
  ASSERT_EQ(trace("nesting").status, 0);
  EXPECT_THAT(traces(), ElementsAre("new free", "new_filled put_twice:ZERO free"));
  ASSERT_EQ(trace("pointers").status, 0);
  EXPECT_THAT(traces(), ElementsAre("new free"));
}

INSTANTIATE_TEST_SUITE_P(Builds, Calls, ::testing::Values("-O0", "-O2 -g", "-O2 -flto"));

using Findings = ProgramTest;

TEST_F(Findings, AUseAfterDestroyIsOneFindingAtItsLine) {
  build("calls.c");
  const Outcome outcome = trace("misuse");
  const std::string use = place_of("calls.c", "used after free");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(findings(), ElementsAre("violation empty:TRUE " + use + " x3"));
  EXPECT_THAT(outcome.err, HasSubstr(use + ":5: error: empty on a box that was destroyed"));
  EXPECT_THAT(outcome.err, HasSubstr(place_of("calls.c", "freed") + ":5: note: destroyed here"));
  EXPECT_THAT(read("out/box.json"), ::testing::Not(HasSubstr("empty"))) << "it must not be learned";
}

TEST_F(Findings, TheCallThatCrashesIsJudgedAndNothingLeaks) {
  build("calls.c");
  ASSERT_EQ(trace("tidy").status, 0);
  output_of("mv out/box.json .");
  EXPECT_EQ(trace("crash", "--check box.json").status, 128 + SIGABRT);
  EXPECT_THAT(findings(),
              ::testing::Contains("violation visit " + place_of("calls.c", "crashes") + " x1"));
  EXPECT_THAT(read("out/findings.jsonl"), ::testing::Not(HasSubstr("leak")));
}

TEST_F(Findings, ALeakIsReportedWhereTheObjectWasMade) {
  build("calls.c");
  ASSERT_EQ(trace("tidy").status, 0);
  output_of("mv out/box.json .");
  EXPECT_EQ(trace("tidy", "--check box.json").status, 0);
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(trace("leak", "--check box.json").status, 1);
  EXPECT_THAT(findings(), ElementsAre("leak <END> " + place_of("calls.c", "leaked") + " x1"));
  EXPECT_EQ(trace("leak", "--check box.json --fail-on violation").status, 0);
}

TEST_F(Findings, AnExceptionIsAnOutcome) {
  for (const char* level : {"-O0", "-O2"}) {
    build("exceptions.cpp", std::string(level) + " plain_box.o");
    ASSERT_EQ(trace("").status, 0);
    EXPECT_THAT(traces(), ElementsAre("new visit:THROW visit:THROW free"));
  }
}

TEST_F(Findings, AModelThatChecksNothingIsAnError) {
  build("calls.c");
  write("door.fsm", "1\nA\n1\nA\n1\nA\tA\tknock\n");
  const Outcome outcome = trace("tidy", "--check door.fsm");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("door.fsm checked nothing"));
}

TEST_F(Findings, ARunWithNoEventsNamesTheCause) {
  build("calls.c");
  const auto expect_cause = [](const Outcome& outcome, const char* cause) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_cause(trace("idle"), "has described calls, but made none");
  expect_cause(run("heddle run -o out -- true"), "no instrumented program ran");
  expect_cause(run("heddle run -o out -- ./absent"), "cannot run './absent': No such file");
  write("typo.toml", "[protocol.box.calls]\nbox_nwe = { object = \"return\" }\n");
  output_of("clang-19 $(heddle flags --api typo.toml) calls.c box.c -o app");
  expect_cause(trace("tidy"), "calls none of box_nwe");
}

}  // namespace
}  // namespace heddle::testing
