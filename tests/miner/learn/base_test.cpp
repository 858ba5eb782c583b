#include "learn/base.h"

#include <gmock/gmock.h>

#include "automata/minimize.h"
#include "automata/product.h"
#include "monitor/monitor.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

using ::testing::StartsWith;

Model mine_on_text(const char* text, const std::vector<std::string>& traces) {
  return mine_on(parse_spec(text, "base.spec"), corpus_of(traces), {.use_transformer = false})
      .model;
}

TEST(Base, KeepsItsTextAndItsUnusedEdgesAndGainsWhatTracesNeed) {
  const char* const text =
      "# Ours.\nend shut\nnew -> ready on open\nready -> ready on read  # any outcome\nready -> "
      "shut on close abort\n";
  const Model model =
      mine_on_text(text, {"open read:POS seek close", "open seek seek read:ZERO close",
                          "open close", "open seek read:POS seek close"});
  EXPECT_EQ(to_spec(model), std::string(text) + "\n# Mined from traces.\nready -> ready on seek\n");
  EXPECT_TRUE(accepts(model, "open seek abort"));
  EXPECT_EQ(to_spec(mine_on_text(to_spec(model).c_str(), {"open seek close"})), to_spec(model));
}

TEST(Base, ItsRulesOverruleTracesAndNeedNoEvidence) {
  const Model model = mine_on_text(
      "after stop, no step\n", {"go step stop", "go step step stop go", "go stop step", "go stop"});
  EXPECT_THAT(to_spec(model), StartsWith("after stop, no step\n\n# Mined from traces.\nstart"));
  EXPECT_TRUE(accepts(model, "go step stop"));
  Monitor monitor(model);
  const std::vector<Fault> faults = monitor.judge(trace_of("go stop step", monitor.alphabet()));
  ASSERT_FALSE(faults.empty());
  EXPECT_EQ(faults[0].kind, FindingKind::kViolation);
}

TEST(Base, AlwaysAllowsBothItsOwnTracesAndTheNewOnes) {
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    const Model written{.protocol = "p",
                        .alphabet = numbered_alphabet(3),
                        .dfa = minimize(random_dfa(random, 4, 3))};
    if (written.dfa.edge_count() == 0) continue;
    Corpus corpus(numbered_alphabet(4));
    for (int i = 0; i < 5; ++i) corpus.add(random_trace(random, 6, 4));
    Alphabet alphabet = corpus.alphabet;
    const Dfa dfa = dfa_over(
        mine_on(parse_spec(to_spec(written), ""), corpus, {.miner = "merge"}).model, alphabet);
    ASSERT_FALSE(find_difference(dfa_over(written, alphabet), dfa));
    for (const TraceId trace : corpus.traces()) ASSERT_TRUE(dfa.accepts(corpus[trace]));
  }
}

}  // namespace
}  // namespace heddle::testing
