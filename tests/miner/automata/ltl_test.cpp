#include <gmock/gmock.h>

#include "model/spec_format.h"
#include "monitor/trace_checker.h"
#include "rules/formulas.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

using ltl::Operator;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// By the textbook definitions. Every position from `events.size()` on is the same.
bool holds(const ltl::Formula& formula, std::size_t node, const std::vector<std::string>& events,
           std::size_t at) {
  const auto [op, left, right] = formula.nodes[node];
  const std::size_t last = events.size();
  const auto a = [&](std::size_t i) { return holds(formula, left, events, i); };
  const auto b = [&](std::size_t i) { return holds(formula, right, events, i); };
  const auto first = [&](auto test) {
    std::size_t i = at;
    while (i <= last && !test(i)) ++i;
    return i;
  };
  const auto not_a = [&](std::size_t i) { return !a(i); };
  const auto not_b = [&](std::size_t i) { return !b(i); };
  switch (op) {
    case Operator::kTrue:
      return true;
    case Operator::kFalse:
      return false;
    case Operator::kAtom:
      return at < last && events[at] == formula.atoms[left].name;
    case Operator::kNot:
      return !a(at);
    case Operator::kNext:
      return a(std::min(at + 1, last));
    case Operator::kAlways:
      return first(not_a) > last;
    case Operator::kEventually:
      return first(a) <= last;
    case Operator::kAnd:
      return a(at) && b(at);
    case Operator::kOr:
      return a(at) || b(at);
    case Operator::kImplies:
      return !a(at) || b(at);
    case Operator::kEquivalent:
      return a(at) == b(at);
    case Operator::kUntil:
      return first(b) <= std::min(first(not_a), last);
    case Operator::kWeakUntil:
      return first(b) <= first(not_a);
    case Operator::kRelease:
      return first(not_b) > std::min(first(a), last);
    case Operator::kStrongRelease:
      return first(not_b) > first(a);
  }
  return false;
}

bool keeps(const ltl::Formula& formula, TraceView trace, const Alphabet& alphabet) {
  return holds(formula, formula.nodes.size() - 1, alphabet.names(trace), 0);
}

std::string random_formula(Random& random, int depth, const std::vector<std::string>& atoms) {
  const std::size_t choice = random.below(12);
  if (depth == 0 || random.chance(0.1)) return atoms[random.below(atoms.size())];
  const std::string operand = random_formula(random, depth - 1, atoms);
  constexpr std::array kOperators{"!", "X", "G", "F", "&", "|", "->", "<->", "U", "W", "R", "M"};
  return fmt::format("({} {} {})", choice < 4 ? "" : random_formula(random, depth - 1, atoms),
                     kOperators[choice], operand);
}

ltl::Formula parse_template(std::string_view text) {
  return ltl::parse(text, {"f", 1, 1}, ltl::CapitalWords::kBeginWithOperators);
}

TEST(Ltl, ItsAutomatonAgreesWithTheDefinitions) {
  Random random(1);
  const Alphabet alphabet = numbered_alphabet(3);
  for (int round = 0; round < 400; ++round) {
    const std::string text = random_formula(random, 4, {"e0", "e1", "e0", "e1", "true", "false"});
    const ltl::Formula formula = parse_formula(text, {});
    const Dfa dfa = to_dfa(formula, alphabet);
    for (const Trace& trace : every_trace(3, 4))
      ASSERT_EQ(dfa.accepts(trace), keeps(formula, trace, alphabet)) << text;
  }
}

TEST(Ltl, TheMinedBindingsAreExactlyThoseThatHold) {
  Random random(2);
  for (int round = 0; round < 400; ++round) {
    Corpus corpus(numbered_alphabet(3));
    for (int i = 0; i < 2; ++i) corpus.add(random_trace(random, 5, 3));
    const ltl::Formula formula =
        parse_template(random_formula(random, 3, {"x", "y"}) + " & (x | y | true)");
    const bool same = random.chance(0.5);
    std::vector<std::string> expected;
    for (const std::string& x : corpus.alphabet.names()) {
      for (const std::string& y : corpus.alphabet.names()) {
        ltl::Formula bound = formula;
        for (ltl::Atom& atom : bound.atoms) atom.name = atom.name == "x" ? x : y;
        bool everywhere = same || x != y;
        for (const TraceId trace : corpus.traces())
          everywhere = everywhere && keeps(bound, corpus[trace], corpus.alphabet);
        if (everywhere) expected.push_back(x + y);
      }
    }
    std::vector<std::string> found;
    for (const Instance& instance : mine_template(formula, corpus, {.allow_same_bindings = same})) {
      found.push_back(instance.bindings[0].second + instance.bindings[1].second);
      ASSERT_TRUE(
          to_dfa(parse_formula(instance.text, {}), corpus.alphabet).accepts(corpus[TraceId{0}]));
    }
    ASSERT_EQ(found, expected);
  }
}

TEST(Ltl, ThresholdsCountTheCasesOfAnImplication) {
  const Corpus corpus = corpus_of({"open read close", "open close open", "read"}, 10);
  const auto mined = [&](const TemplateOptions& options) {
    std::vector<std::string> lines;
    for (const Instance& one : mine_template(parse_template("G(open->XFy)"), corpus, options))
      lines.push_back(fmt::format("{} {}/{}", one.text, one.support, one.potential));
    return lines;
  };
  EXPECT_THAT(mined({{"open"}}), ElementsAre());
  EXPECT_THAT(mined({{"open"}, false, 0, 0.6}), ElementsAre(R"(G("open" -> X F "close") 20/30)"));
  EXPECT_THAT(mined({{"open"}, false, 21, 0}), ElementsAre());
}

TEST(Ltl, OperatorsBindAsInTexada) {
  const ltl::Formula formula = parse_template("!a U Fb & c | d -> a -> b");
  EXPECT_EQ(ltl::spell(formula, {"a", "b", "c", "d"}), "(((!a U F b) & c) | d) -> (a -> b)");
}

TEST(Ltl, ErrorsNameTheColumn) {
  const auto error = [](const std::string& text) {
    return error_from([&] { parse_template(text); });
  };
  EXPECT_THAT(error("G(x -> )"), HasSubstr("f:1:8: error: expected an event"));
  EXPECT_THAT(error("G(x"), HasSubstr("f:1:4: error: expected ')'"));
  EXPECT_THAT(error("x y"), HasSubstr("f:1:3: error: expected an operator"));
  EXPECT_THAT(error(std::string(100000, '(')), HasSubstr("at most 256"));
  EXPECT_THAT(error_from([] { parse_spec("\nltl G(a -> Flush)", "s"); }),
              HasSubstr("s:2:12: error: expected a blank after F"));
}

TEST(Ltl, AFormulaInASpecIsEnforcedAndQuoted) {
  TraceChecker checker(
      to_model(parse_spec("G(lock -> X(!lock W unlock))\nltl G(lock -> F unlock)  # held", "")));
  std::size_t line = 0;
  for (const char* trace : {"lock:OK work unlock", "lock:OK work lock:OK unlock", "lock work"})
    checker.check({trace_of(trace, checker.alphabet()), {}, {"t", ++line}});
  const FindingList findings = checker.findings();
  EXPECT_THAT(findings.all(),
              ElementsAre(::testing::Field(&Finding::rule, "G(lock -> X(!lock W unlock))"),
                          ::testing::Field(&Finding::rule, "G(lock -> F unlock)")));
}

}  // namespace
}  // namespace heddle::testing
