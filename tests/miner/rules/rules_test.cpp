#include <gmock/gmock.h>

#include "automata/minimize.h"
#include "rules/proposals.h"
#include "rules/sentence.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

/// Looks back from each position, as the sentence reads.
bool keeps(const Rule& rule, TraceView trace) {
  for (std::size_t i = 0; i <= trace.size(); ++i) {
    if (broken_since(rule, trace.first(i),
                     i < trace.size() ? std::optional(trace[i]) : std::nullopt))
      return false;
  }
  return true;
}

TEST(Rules, EnforcingRemovesExactlyTheTracesThatBreakTheRule) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const Dfa dfa = random_dfa(random, 4, 3);
    const Rule rule = random_rule(random, 3);
    const Dfa enforced = enforce(dfa, rule);
    ASSERT_TRUE(satisfies(enforced, rule));
    for (const Trace& trace : every_trace(3, 5))
      ASSERT_EQ(enforced.accepts(trace), dfa.accepts(trace) && keeps(rule, trace));
  }
}

TEST(Rules, ASentenceReadsBackAsTheSameLanguage) {
  Random random(2);
  for (int round = 0; round < 2000; ++round) {
    Alphabet alphabet = numbered_alphabet(random.below(7));
    alphabet.intern("until");
    alphabet.intern("no");
    const std::size_t events = alphabet.size();
    const Rule rule = random_rule(random, events);
    const std::string text = to_sentence(rule, alphabet);
    const Rule read = parse_sentence(text, alphabet, {}).bind(events);
    ASSERT_EQ(minimize(to_dfa(read, events)), minimize(to_dfa(rule, events))) << text;
  }
}

TEST(Rules, EveryProposalHoldsWhereItCameFrom) {
  Random random(3);
  for (int round = 0; round < 50; ++round) {
    const Dfa dfa = minimize(random_dfa(random, 6, 4));
    for (const Rule& rule : propose_rules(dfa)) ASSERT_TRUE(satisfies(dfa, rule));

    Corpus corpus(numbered_alphabet(4));
    for (int i = 0; i < 6; ++i) corpus.add(random_trace(random, 8, 4));
    corpus = sort_corpus(corpus).corpus;
    const std::vector<Rule> rules = propose_rules(PrefixTree(corpus, all_traces(corpus)));
    ASSERT_FALSE(rules.empty());
    for (const SupportedRule& rule : measure_support(rules, corpus))
      ASSERT_EQ(rule.held, rule.applied);
  }
}

TEST(Rules, SupportCountsObjectsAndStopsAtGaps) {
  Corpus corpus = corpus_of({"close read", "close ... read", "close", "read"}, 10);
  const Rule rule = parse_sentence("after close, no read", corpus.alphabet, {}).bind(2);
  EXPECT_EQ(spell_support(measure_support({&rule, 1}, corpus)[0]), "held in 20 of 30 objects");
}

}  // namespace
}  // namespace heddle::testing
