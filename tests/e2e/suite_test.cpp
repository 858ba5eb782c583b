#include <nlohmann/json.hpp>

#include "program.h"

namespace heddle::testing {
namespace {

using ::testing::Not;

class SuiteTest : public ProgramTest {
 protected:
  SuiteTest() {
    output_of(
        "cp " HEDDLE_SOURCE_DIR
        "/examples/queue/* .; sed 's/queue_seal(digits);/& queue_push(digits, 1);/' app.c >bad.c; "
        "for p in app bad; do clang-19 $(heddle flags --api api.toml) $p.c queue.c -o $p; done");
  }
};

TEST_F(SuiteTest, TestsThatRunTogetherGiveWhatTheyGiveInTurnAndMisuseIsNotLearned) {
  const std::string each = " -I @ heddle run --no-transformer --test 'case @' -o ";
  output_of(
      "heddle run -o together --test wrong --misuse --no-report -- ./bad; seq 100 111 | xargs -P "
      "6" +
      each +
      "together -- ./app @; "
      "seq 111 -1 99 | sed s/99/105/ | xargs" +
      each + "apart --no-report -- ./app @; heddle report apart --no-transformer");
  EXPECT_EQ(read("together/queue.json"), read("apart/queue.json"));
  EXPECT_EQ(read("together/queue.traces"), read("apart/queue.traces"));
  EXPECT_EQ(output_of("grep -c '# case 105$' apart/queue.traces"), "106\n");
  EXPECT_EQ(run("heddle run -o out --miner merge --check together/queue.json -- ./bad").status, 1);
}

TEST_F(SuiteTest, ABaselineSurvivesMovedLinesAndHidesNothingElse) {
  write("queue.spec",
        "# Ours.\nafter queue_seal, no queue_push\nafter queue_seal, no queue_seal\n");
  const std::string check =
      "clang-19 $(heddle flags --api api.toml) bad.c queue.c -o bad; "
      "heddle run -o out --miner merge --check queue.spec --sarif out.sarif --baseline known -- "
      "./bad";
  EXPECT_EQ(run("touch known; " + check).status, 1);
  const auto result = nlohmann::json::parse(read("out.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(result["level"], "error");
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "bad.c");
  EXPECT_EQ(output_of("heddle accept out --baseline known"), "queue queue_push in sum_of_digits\n");
  EXPECT_EQ(run("sed -i '1i\\\\' bad.c; " + check).status, 0);
  EXPECT_EQ(run("sed -i 's/queue_seal(digits);/& &/' bad.c; " + check).status, 1);

  output_of("heddle accept out --model queue.spec");
  EXPECT_EQ(read("queue.spec"),
            "# Ours.\nafter queue_seal, no queue_push\n# Broken by an accepted finding: after "
            "queue_seal, no queue_seal\n");
  EXPECT_EQ(run(check).status, 0);
}

TEST_F(SuiteTest, ThePackageAndAMovedTreeServeACMakeProject) {
  output_of(
      "cpack --config $(dirname $(which heddle))/../CPackConfig.cmake -B pack; dpkg -x "
      "pack/heddle_*.deb root; mv root/usr moved");
  EXPECT_THAT(output_of("dpkg -f pack/heddle_*.deb Depends"),
              ::testing::AllOf(HasSubstr("clang-19"), HasSubstr("libtorch"), HasSubstr("libtbb")));
  const Outcome outcome = run(R"(set -e; PATH=$PWD/moved/bin:/usr/bin:/bin
    cmake -B build -DCMAKE_C_COMPILER=clang-19; cmake --build build; ctest --test-dir build -j2
    heddle export build/heddle/queue.json -o queue.spec -o queue.h.h
    grep -rq moved/lib/heddle/libheddle_pass build/CMakeFiles/app.dir
    echo '#include <heddle/event.h>' | cc -fsyntax-only -xc - $(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags heddle)
    man --warnings -l moved/share/man/man1/heddle.1.gz | grep -c -e --firmware
    . moved/share/bash-completion/completions/heddle; COMP_WORDS=(heddle run --fir) COMP_CWORD=2; _heddle; echo "${COMPREPLY[@]}"
    cp bad.c app.c; cmake --build build; ctest --test-dir build --output-on-failure)");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("\n--firmware\n")) << outcome.err;
  EXPECT_THAT(outcome.err, Not(HasSubstr("troff")));
  EXPECT_THAT(
      outcome.out,
      HasSubstr("app.c:15:23: error: queue_push on a queue is not allowed after queue_seal"));
}

}  // namespace

}  // namespace heddle::testing
