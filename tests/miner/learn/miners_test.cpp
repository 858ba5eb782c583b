#include <gmock/gmock.h>

#include "automata/minimize.h"
#include "learn/completion.h"
#include "learn/search/recounter.h"
#include "model/spec_format.h"
#include "monitor/monitor.h"
#include "support/samples.h"
#include "support/trial.h"

namespace heddle::testing {
namespace {

using ::testing::IsEmpty;

const MiningOptions kQuick{.use_transformer = false};

Model protocol_of(std::uint64_t seed) {
  Random random(seed);
  return generate_protocol(random);
}

class EveryMiner : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryMiner, FindsNoFaultInWhatItLearnedFrom) {
  Random random(1);
  for (int round = 0; round < 4; ++round) {
    Corpus corpus(numbered_alphabet(4));
    for (int i = 0; i < 8; ++i) {
      Trace trace = random_trace(random, 8, 4);
      if (round > 0 && (round == 3 || random.chance(0.5))) {
        trace.insert(trace.begin() + static_cast<std::ptrdiff_t>(
                                         round == 3 ? 0 : random.below(trace.size() + 1)),
                     kGap);
      }
      corpus.add(trace);
    }
    const Mined mined = mine(corpus, {.miner = GetParam()});
    Monitor monitor(mined.model);
    const std::vector<EventId> mapping = monitor.alphabet().adopt(corpus.alphabet);
    ASSERT_THAT(mined.deviations, IsEmpty());
    for (const TraceId trace : corpus.traces())
      ASSERT_THAT(monitor.judge(translate(corpus[trace], mapping)), IsEmpty());
    for (const SupportedRule& rule : mined.model.rules)
      ASSERT_TRUE(satisfies(mined.model.dfa, rule.rule));
  }
}

TEST_P(EveryMiner, LearnsThatAClosedFileIsNotRead) {
  const Model file =
      to_model(parse_spec("end c\na -> b on open\nb -> b on read seek\nb -> c on close", ""));
  const Model model =
      mine(Trial(file, Habits::kByEvent, 200, 0, 1).corpus, {.miner = GetParam()}).model;
  EXPECT_TRUE(accepts(model, "open read read seek read close"));
  EXPECT_FALSE(accepts(model, "open close read"));
  EXPECT_FALSE(accepts(model, "read close"));
}

INSTANTIATE_TEST_SUITE_P(Miners, EveryMiner,
                         ::testing::Values("auto", "dsm-im", "ktails", "merge", "rules"));

TEST(KTails, MergesOnlyPrefixesWithEqualTails) {
  const Corpus corpus = corpus_of({"a x y", "b x z"});
  EXPECT_FALSE(accepts(mine(corpus, {.miner = "ktails", .k = 2}).model, "a x z"));
  EXPECT_TRUE(accepts(mine(corpus, {.miner = "ktails", .k = 1}).model, "a x z"));
}

TEST(Auto, IsAccurateAndRaisesNoFalseAlarmOnGeneratedProtocols) {
  constexpr int kProtocols = 6;
  double f = 0;
  Alarms mean{};
  for (int seed = 0; seed < kProtocols; ++seed) {
    Trial trial(protocol_of(seed), static_cast<Habits>(seed % 3), 1000, 0, seed);
    const Model model = mine(trial.corpus, kQuick).model;
    const Alarms alarms = measure_alarms(model, trial, 1000);
    f += f_measure(model, trial.protocol) / kProtocols;
    mean.false_violations += alarms.false_violations / kProtocols;
    mean.violations += alarms.violations / kProtocols;
  }
  EXPECT_GE(f, 97);
  EXPECT_LT(mean.false_violations, 0.001);
  EXPECT_GE(mean.violations, 0.8);
}

TEST(Auto, LearnsTheProtocolAndNotTheControlFlowOfItsClients) {
  constexpr int kProtocols = 6;
  double f = 0;
  double false_violations = 0;
  double noticed = 0;
  for (int seed = 0; seed < kProtocols; ++seed) {
    Trial trial(protocol_of(seed), static_cast<Habits>(seed % 3), 300, 0, seed, 30);
    const Model model = mine(trial.corpus, kQuick).model;
    const Alarms alarms = measure_alarms(model, trial, 1000);
    EXPECT_LE(model.dfa.size(), 2 * trial.protocol.dfa.size());
    noticed += alarms.noticed / kProtocols;
    f += f_measure(model, trial.protocol) / kProtocols;
    false_violations += alarms.false_violations / kProtocols;
  }
  EXPECT_GE(f, 70);
  EXPECT_LT(false_violations, 0.05);
  EXPECT_GE(noticed, 0.9);
}

TEST(Auto, KeepsTheStatesOfAStrictProtocolThatUsesItsEventsTwice) {
  const Model washer = to_model(parse_spec(R"(
      off -> idle on power
      idle -> locked on lock
      locked -> filling on valve_open
      filling -> full on level
      full -> filled on valve_close
      filled -> heating on heat_on
      heating -> heating on temp
      heating -> hot on heat_off
      hot -> washing on motor_on
      filled -> washing on motor_on
      filling -> alarmed on alarm
      alarmed -> shut on valve_close
      shut -> draining on pump_on
      washing -> soaking on motor_off
      soaking -> washing on motor_on
      soaking -> draining on pump_on
      draining -> empty on level
      empty -> drained on pump_off
      drained -> filling on valve_open
      drained -> spinning on motor_on
      spinning -> pumping on pump_on
      pumping -> slowing on motor_off
      slowing -> dry on pump_off
      dry -> idle on unlock
      end idle)",
                                           ""));
  const Trial trial(washer, Habits::kByState, 500, 0, 1);
  EXPECT_NEAR(f_measure(mine(trial.corpus, kQuick).model, washer), 100, 1e-6);
}

TEST(Auto, FindsAProtocolOfThirtyStatesWhoseLastEventSaysLittle) {
  constexpr std::size_t kStates = 30;
  constexpr std::size_t kEvents = 12;
  Random random(1);
  Model protocol{.alphabet = numbered_alphabet(kEvents), .dfa = Dfa(kEvents)};
  while (protocol.dfa.size() < kStates) protocol.dfa.add_state();
  for (const StateId state : protocol.dfa.states()) {
    protocol.dfa.set_accepting(state, random.chance(0.4));
    for (const std::size_t to :
         {random.below(kStates), random.below(kStates), (index(state) + 1) % kStates})
      protocol.dfa.set_edge(state, static_cast<EventId>(random.below(kEvents)),
                            static_cast<StateId>(to));
  }
  const Trial trial(protocol, Habits::kByState, 800, 0, 1);
  EXPECT_GE(f_measure(mine(trial.corpus, kQuick).model, protocol), 95);
}

TEST(Auto, LearnsAHandshakeThatAllOfAFewTracesShare) {
  Random random(1);
  Corpus corpus;
  for (int i = 0; i < 30; ++i) {
    std::string trace = "connect send recv verify send recv";
    for (int work = 0; work < 8; ++work) trace += random.chance(0.5) ? " read" : " write";
    corpus.add(trace_of(trace + " close", corpus.alphabet));
  }
  const Model model = mine(corpus, kQuick).model;
  EXPECT_TRUE(accepts(
      model,
      "connect send recv verify send recv read write read write read write write write close"));
  EXPECT_FALSE(
      accepts(model, "connect send recv read write read write read write write write close"));
}

TEST(Auto, IgnoresTheNamesAndTheOrderOfItsInput) {
  const Trial trial(protocol_of(7), Habits::kByState, 100, 0, 7);
  Corpus other(numbered_alphabet(trial.corpus.alphabet.size()));
  std::vector<TraceId> order = all_traces(trial.corpus);
  Random(1).shuffle(order);
  for (const TraceId trace : order) other.add(trial.corpus[trace], trial.corpus.objects(trace));
  Alphabet names = trial.corpus.alphabet;
  Alphabet numbers = other.alphabet;
  EXPECT_EQ(minimize(dfa_over(mine(trial.corpus, kQuick).model, names)),
            minimize(dfa_over(mine(other, kQuick).model, numbers)));
}

TEST(Auto, ReportsTheFewFaultyTracesAndDoesNotLearnThem) {
  const Trial trial(protocol_of(3), Habits::kByEvent, 1000, 0.01, 3);
  const Mined mined = mine(trial.corpus, kQuick);
  const Reports reports = count_reports(mined, trial);
  EXPECT_GE(reports.of_faulty, 0.8);
  EXPECT_LE(reports.of_correct, 0.005);
  EXPECT_GE(f_measure(mined.model, trial.protocol), 95);
}

TEST(Auto, ARareOutcomeIsNoDeviation) {
  Corpus corpus = corpus_of({"open read:OK close", "open read:OK read:OK close"}, 1000);
  corpus.add(trace_of("open read:ERROR close", corpus.alphabet));
  EXPECT_THAT(mine(corpus, kQuick).deviations, IsEmpty());
}

TEST(Auto, ListsARuleThatSeesThroughObservers) {
  const Model stack = to_model(parse_spec(R"(
      new -> empty on Stack
      empty -> empty on isEmpty:TRUE size clear
      empty -> filled on push
      filled -> filled on push size isEmpty:FALSE
      filled -> empty on clear
      end empty filled)",
                                          ""));
  const Model model = mine(Trial(stack, Habits::kByEvent, 500, 0, 1).corpus, kQuick).model;
  EXPECT_LE(model.rules.size(), 5);
  EXPECT_THAT(spell_rules(model.rules, model.alphabet),
              ::testing::ContainsRegex("after [^,]*push, no [^\n]*isEmpty:TRUE until clear"));
}

TEST(Recounter, AgreesWithCountingAfresh) {
  Random random(1);
  Corpus corpus(numbered_alphabet(3));
  for (int i = 0; i < 50; ++i) corpus.add(random_trace(random, 12, 3));
  corpus = sort_corpus(corpus).corpus;
  const PrefixTree tree(corpus, all_traces(corpus));
  Recounter recounter(tree);
  for (int round = 0; round < 200; ++round) {
    Dfa dfa = complete(random_dfa(random, 5, 3));
    recounter.rebase(dfa);
    const auto state = [&] { return static_cast<StateId>(random.below(dfa.size())); };
    const std::array edges{Edge{state(), EventId{0}, state()}, Edge{state(), EventId{2}, state()}};
    for (const Edge& edge : edges) dfa.set_edge(edge.from, edge.event, edge.to);
    ASSERT_EQ(*recounter.recount(dfa, edges), count_symbols(dfa, tree));
  }
}

}  // namespace
}  // namespace heddle::testing
