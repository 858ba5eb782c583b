#include <gmock/gmock.h>

#include "automata/minimize.h"
#include "learn/mine.h"
#include "model/json_format.h"
#include "model/model_file.h"
#include "model/spec_format.h"
#include "report/export.h"
#include "report/picture.h"
#include "support/samples.h"
#include "support/scratch.h"

namespace heddle::testing {
namespace {

using ::testing::HasSubstr;

Model from_spec(const char* text) { return to_model(parse_spec(text, "a.spec")); }

TEST(Formats, EachKeepsTheLanguage) {
  const Scratch scratch;
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const Model model{.protocol = "p",
                      .alphabet = numbered_alphabet(3),
                      .dfa = minimize(random_dfa(random, 6, 3))};
    if (model.dfa.edge_count() == 0) continue;
    const std::vector paths{scratch.path("m.json"), scratch.path("m.spec"), scratch.path("m.fsm")};
    write_model(model, paths);
    for (const std::string& path : paths) {
      Alphabet alphabet = model.alphabet;
      ASSERT_EQ(minimize(dfa_over(read_model(path), alphabet)), model.dfa) << path;
    }
  }
}

TEST(Formats, JsonKeepsEvidenceAndRules) {
  const Model model =
      mine(corpus_of({"open read close", "open close"}, 50), {.miner = "merge"}).model;
  const Model read = parse_json_model(to_json(model), "m.json");
  ASSERT_FALSE(model.rules.empty());
  EXPECT_EQ(read.evidence, model.evidence);
  EXPECT_EQ(read.rules, model.rules);
}

TEST(Formats, FsmMayBeNondeterministicAndMarkItsEnds) {
  const Scratch scratch;
  const Model model = read_model(scratch.write(
      "m.fsm", "1\nI\n1\nF\n5\nI\tA\t<START>\nA\tB\ta\t0.5\nA\tC\ta\nB\tC\tb\nC\tF\t<END>\n"));
  EXPECT_TRUE(accepts(model, "a"));
  EXPECT_TRUE(accepts(model, "a b"));
  EXPECT_FALSE(accepts(model, "a b b"));
}

TEST(Formats, ErrorsNameTheirPlace) {
  const Scratch scratch;
  const auto error = [&](const char* name, const std::string& text) {
    return error_from([&] { read_model(scratch.write(name, text)); });
  };
  EXPECT_THAT(error("m.json", "{\n\"format\": }"), HasSubstr("m.json:2: error"));
  EXPECT_THAT(error("m.json", R"({"format": "heddle-model", "version": 99})"),
              HasSubstr("format 99"));
  EXPECT_THAT(error("m.json", std::string(100000, '[')), HasSubstr("nests"));
  EXPECT_THAT(error("m.fsm", "1\nA\n1\nA\n2\nA\tA\ta\n"),
              HasSubstr("m.fsm:6: error: the file ends after 1 of 2"));
  EXPECT_THAT(error("m.spec", "a -> b on x\nend c\n"),
              HasSubstr("m.spec:2: error: the state 'c' is on no edge"));
  EXPECT_THAT(error("m.spec", "\nafter a no b\n"), HasSubstr("m.spec:2: error: expected ','"));
}

TEST(Spec, ATraceMustFollowTheEdgesAndKeepTheRules) {
  const Model model = from_spec(
      "end shut\nshut -> ajar on open, kick\najar -> shut on close\nafter kick, no open\n");
  EXPECT_TRUE(accepts(model, "open close kick close"));
  EXPECT_FALSE(accepts(model, "kick close open close"));
  EXPECT_FALSE(accepts(model, "open"));
}

TEST(Spec, RulesAloneAllowOtherEventsAndCoverAllOutcomes) {
  const Model model = from_spec("after close, no read\nafter open, eventually close");
  EXPECT_TRUE(accepts(model, "open:OK seek read:POS close"));
  EXPECT_FALSE(accepts(model, "open:OK close read(ALL):ZERO"));
  EXPECT_FALSE(accepts(model, "open:OK seek"));
}

TEST(Picture, NamesStayText) {
  Model model = from_spec("a -> b on x\"];\\N<b>&amp;");
  model.protocol = "\"<i>";
  const std::string svg = to_svg(model);
  EXPECT_THAT(svg, HasSubstr("x&quot;];\\N&lt;b&gt;&amp;amp;"));
  EXPECT_THAT(svg, HasSubstr("&quot;&lt;i&gt;"));
}

TEST(JsonModel, ANumberThatFitsNoIntegerIsRefused) {
  EXPECT_EQ(error_from([] { parse_json_model(R"({"version": 1e71})", "m"); }),
            "m: error: the number 1e+71 is out of range");
}

}  // namespace
}  // namespace heddle::testing
