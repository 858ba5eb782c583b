#include <fmt/format.h>

#include "program.h"

namespace heddle::testing {
namespace {

class Commands : public ProgramTest {
 protected:
  void SetUp() override {
    std::string text;
    for (int i = 0; i < 300; ++i) {
      text += "open";
      for (int bits = i + 1; bits > 1; bits /= 2)
        text += bits % 2 == 0 ? " read" : " lock write unlock";
      text += " close\n";
    }
    write("file.traces", text);
  }
};

TEST_F(Commands, OneThreadAndTwoGiveTheSameBytes) {
  for (const char* miner : {"auto", "dsm-im"}) {
    output_of(fmt::format(
        "for n in 1 2; do heddle mine file.traces --miner {} --threads $n -o $n.json; done",
        miner));
    EXPECT_EQ(read("1.json"), read("2.json"));
  }
}

TEST_F(Commands, CheckReportsTheLineAndLoadsNoTorch) {
  output_of("heddle mine file.traces --no-transformer -o file.json");
  write("new.traces", "open close\nopen write close\n");
  const Outcome outcome = run("LD_DEBUG=files heddle check file.json new.traces --findings found");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(findings("found"), ElementsAre("violation write new.traces:2 x1"));
  EXPECT_THAT(outcome.out, HasSubstr("  rule: "));
  EXPECT_THAT(outcome.err, HasSubstr("libtbb"));
  EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("torch")));
  EXPECT_EQ(run("heddle check file.json new.traces --fail-on leak").status, 0);
  EXPECT_EQ(run("heddle check file.json - <file.traces").status, 0);
}

TEST_F(Commands, MineReportsADeviantAndFailsOnlyIfAsked) {
  output_of("echo open read close read >>file.traces");
  EXPECT_EQ(run("heddle mine file.traces --no-transformer -o file.spec --findings found").status,
            0);
  EXPECT_THAT(findings("found"), ElementsAre("deviant read file.traces:301 x1"));
  EXPECT_EQ(run("heddle mine file.traces --no-transformer -o file.spec --fail-on deviant").status,
            1);
}

TEST_F(Commands, MineKeepsItsBaseAndReportsWhatBreaksIt) {
  write("file.spec", "# Ours.\nafter unlock, no read\n");
  const Outcome outcome =
      run("heddle mine file.traces --no-transformer --base file.spec -o file.spec");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              HasSubstr("file.traces:5: error: read on a file is not allowed after unlock"));
  EXPECT_THAT(read("file.spec"),
              ::testing::StartsWith("# Ours.\nafter unlock, no read\n\n# Mined"));
}

TEST_F(Commands, ListedRulesAreASpec) {
  EXPECT_THAT(output_of("heddle rules file.traces | tee rules.spec"),
              HasSubstr("# held in 300 of 300 objects"));
  EXPECT_EQ(run("heddle check rules.spec file.traces").status, 0);
  EXPECT_EQ(run("echo open write close | heddle check rules.spec -").status, 1);
  EXPECT_THAT(output_of("heddle rules file.traces --json"), HasSubstr("\"held\": 300"));
}

TEST_F(Commands, EvalWeighsShortSentencesMost) {
  write("any.spec", "s -> s on a b");
  write("only_a.spec", "s -> s on a");
  EXPECT_EQ(output_of("heddle eval any.spec only_a.spec --json"),
            "{\"precision\": 50.00, \"recall\": 100.00, \"f\": 66.67, \"states\": 1}\n");
}

TEST_F(Commands, BadInputNamesItsCauseAndWritesNothing) {
  write("empty.traces", "");
  write("typo.toml", "[protocol.p.calls]\nf = { objekt = \"arg0\" }\n");
  for (const auto& [command, cause] :
       {std::pair{"mine absent.traces -o m.json", "absent.traces: error: cannot open"},
        {"mine empty.traces -o m.json", "empty.traces: error: no traces"},
        {"mine file.traces -o m.json -o m.txt", "m.txt: error: a model to write must end in"},
        {"mine file.traces -o m.json --miner best", "best"},
        {"check m.json file.traces", "m.json: error: cannot open"},
        {"flags --api typo.toml", "typo.toml:2:7: error: unknown key 'objekt'"}}) {
    const Outcome outcome = run(std::string("heddle ") + command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(has("m.json"));
  }
}

TEST_F(Commands, EachHasAnExample) {
  EXPECT_EQ(output_of("for c in $(heddle --help | sed -n '/^Subcommands/,/^$/s/^  \\([a-z]\\+\\) "
                      ".*/\\1/p'); do "
                      "heddle $c --help | grep -A1 ^Example | grep -q \"heddle $c\" && echo yes || "
                      "echo $c; done | uniq"),
            "yes\n");
}

}  // namespace
}  // namespace heddle::testing
