#include <gmock/gmock.h>

#include "automata/product.h"
#include "learn/mine.h"
#include "model/spec_format.h"
#include "report/promela.h"
#include "rules/fission.h"
#include "support/samples.h"
#include "support/scratch.h"
#include "traces/read.h"

namespace heddle::testing {
namespace {

using ::testing::HasSubstr;

std::vector<Constraint> every_constraint(std::size_t event_count) {
  std::vector<Constraint> all;
  for (const Template kind : Ids<Template>(kTemplateNames.size())) {
    for (const EventId a : Ids<EventId>(event_count)) {
      for (const EventId b : Ids<EventId>(event_count)) {
        if (a != b || kTemplateNames[index(kind)].starts_with('N')) all.push_back({kind, a, b});
      }
    }
  }
  return all;
}

TEST(Fission, AgreesWithCheckingEachRuleAndFusionLosesNoTrace) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Nfa nfa = random_nfa(random, 6, 3);
    const Dfa dfa = determinize(nfa);
    std::vector<Constraint> expected = every_constraint(3);
    std::erase_if(expected, [&](const Constraint& one) {
      return !satisfies(dfa, instantiate(one.kind, one.a, one.b, 3));
    });
    ASSERT_EQ(fission(nfa), expected);
    const Dfa fused = fusion(expected, 3);
    ASSERT_FALSE(find_difference(dfa, fused));
    ASSERT_EQ(fission(to_nfa(fused)), expected);
  }
}

TEST(Fission, AgreesWithSpinOnTheExportedPromela) {
  // Debian's SPIN has no X, so the claims use `previous`.
  constexpr std::array kClaims{
      "[](event == {0} -> <>(event == {1}))", "[](previous == {0} -> [](event != {1}))",
      "(event != {0}) W (event == {1})",      "[](previous == {0} -> event == {1})",
      "[](previous == {0} -> event != {1})",  "[](event == {0} -> previous == {1})"};
  const std::vector<Constraint> all = every_constraint(3);
  Random random(2);
  for (int round = 0; round < 8; ++round) {
    Model model{.alphabet = numbered_alphabet(3)};
    std::vector<Constraint> kept;
    while (kept.size() < 6 || kept.size() > 24)
      kept = fission(to_nfa(model.dfa = random_dfa(random, 6, 3)));
    std::string text = to_promela(model);
    std::string expected;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::string claim =
          fmt::format(fmt::runtime(kClaims[index(all[i].kind)]),
                      fmt::format("e_e{}", index(all[i].a)), fmt::format("e_e{}", index(all[i].b)));
      text += fmt::format("ltl c{} {{ (<>(event == END)) -> ({}) }}\n", i, claim);
      expected += std::ranges::binary_search(kept, all[i]) ? '0' : '1';
    }
    const Scratch scratch;
    scratch.write("m.pml", text);
    EXPECT_EQ(scratch.output_of(fmt::format(
                  "spin -a m.pml >/dev/null; gcc -w pan.c; for i in $(seq 0 {}); do ./a.out -a "
                  "-w10 -N c$i; done | sed -n 's/.*errors: //p' | tr -d '\\n'",
                  all.size() - 1)),
              expected)
        << text;
  }
}

/// The example of the SpecForge paper's Section III. Its two models are rebuilt from what the text
/// says that they accept.
class StringTokenizer : public ::testing::Test {
 protected:
  static std::string verdicts(const Model& model) {
    std::string accepted;
    for (std::size_t i = 0; i < kTable.size(); ++i)
      accepted += accepts(model, kTable[i]) ? fmt::format("T{} ", i + 1) : "";
    return accepted;
  }

  static constexpr std::array kTable{
      "STN HMTT NT HMTF", "STN HMTT NT HMTT NT HMTF", "STN HMTT",    "STN HMTF",
      "STN HMTF HMTF",    "STN HMTT HMTT NT HMTF",    "STN NT HMTF", "STN HMTT NT NT HMTF"};
  const Model two_tails =
      mine(corpus_of({kTable[0], kTable[3], kTable[6]}), {.miner = "ktails", .k = 2}).model;
  const Model contractor =
      to_model(parse_spec("new -> any on STN\nany -> any on NT\nany -> more on HMTT\nmore -> any "
                          "on NT\nany -> done on HMTF\nend done",
                          ""));
};

TEST_F(StringTokenizer, FissionFindsThePapersRules) {
  ASSERT_EQ(verdicts(two_tails), "T1 T4 T7 ");
  ASSERT_EQ(verdicts(contractor), "T1 T2 T4 T7 T8 ");
  const auto keeps = [](const Model& model, const char* a, const char* b) {
    return std::ranges::binary_search(fission(to_nfa(model.dfa)),
                                      Constraint{Template::kNeverImmediatelyFollowed,
                                                 *model.alphabet.find(a), *model.alphabet.find(b)});
  };
  EXPECT_TRUE(keeps(two_tails, "NT", "NT"));
  EXPECT_TRUE(keeps(two_tails, "HMTT", "HMTF"));
  EXPECT_FALSE(keeps(contractor, "NT", "NT"));
}

TEST_F(StringTokenizer, TheForgedModelAcceptsTheSevenCorrectTracesAndNotTheEighth) {
  const Corpus correct = corpus_of({kTable.begin(), kTable.end() - 1});
  EXPECT_EQ(verdicts(mine(correct, {.miner = "specforge"}).model), "T1 T2 T3 T4 T5 T6 T7 ");
  const Model learned = mine(correct, {.miner = "ktails"}).model;
  EXPECT_EQ(verdicts(forge_models({"union", {}, {two_tails, contractor, learned}})), "T1 T4 T7 ");
  EXPECT_EQ(verdicts(forge_models({"intersection", {}, {two_tails, contractor, learned}})),
            "T1 T2 T3 T4 T5 T6 T7 T8 ");
  EXPECT_EQ(verdicts(forge_models({"majority", {}, {two_tails, contractor, learned}})),
            "T1 T2 T4 T7 ");
  EXPECT_EQ(verdicts(forge_models({"1", {"AP"}, {two_tails}})), "T1 T2 T3 T4 T5 T6 T7 T8 ");
}

TEST(WithoutValues, SpecForgeSaysWhoTookPartAndTheOthersRefuse) {
  std::string notes;
  mine(corpus_of({"a b"}),
       {.miner = "specforge", .note = [&](std::string_view note) { notes += note; }});
  EXPECT_THAT(notes, HasSubstr("only 1-tails and 2-tails took part"));
  for (const char* miner : {"sekt", "contractor", "temi"})
    EXPECT_THAT(error_from([&] { mine(corpus_of({"a b"}), {.miner = miner}); }),
                HasSubstr("needs the objects' values"));
}

TEST(WithValues, TheMinersTellApartWhatTheCallsAloneCannot) {
  const Scratch scratch;
  const std::string text =
      "new{on=false} start{on=true} peek{on=true} work{on=true} tick{on=true} work{on=true} "
      "work{on=true}\n"
      "new{on=false} peek{on=false} peek{on=false} tick{on=false} peek{on=false} start{on=true} "
      "work{on=true} peek{on=true}\n"
      "new{on=false} tick{on=false} tick{on=false} start{on=true} work{on=true} stop{on=false} "
      "tick{on=false}\n";
  const TraceInput input(std::vector{scratch.write("a.traces", text)}, {});
  for (const char* miner : {"auto", "contractor", "temi"}) {
    const Model model = mine(input.corpus, {.miner = miner, .use_transformer = false}).model;
    EXPECT_TRUE(accepts(model, "new start tick peek stop start work")) << miner;
    EXPECT_FALSE(accepts(model, "new peek work")) << miner;
  }
  EXPECT_FALSE(accepts(mine(input.corpus, {.miner = "sekt", .k = 0}).model, "new peek work"));
  EXPECT_TRUE(accepts(mine(input.corpus, {.miner = "ktails", .k = 0}).model, "new peek work"));
}

}  // namespace
}  // namespace heddle::testing
