#include "rules/rule.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "automata/explore.h"
#include "automata/minimize.h"
#include "automata/product.h"

namespace heddle {
namespace {

SupportedRule measure(const Rule& rule, const Corpus& corpus) {
  // A table of the rule's three sets, since this loop runs over every event of the corpus.
  struct Effect {
    bool arms, releases, barred;
  };
  std::vector<Effect> effects;
  for (const EventId event : corpus.alphabet.events()) {
    effects.push_back(
        {contains(rule.after, event), contains(rule.until, event), contains(rule.barred, event)});
  }
  SupportedRule result{rule};
  for (const TraceId trace : corpus.traces()) {
    bool in_force = rule.from_start && !first_piece(corpus[trace]).events.empty();
    bool applied = in_force;
    bool broken = false;
    for (const EventId event : corpus[trace]) {
      const Effect effect = event == kGap ? Effect{false, true, false} : effects[index(event)];
      broken |= in_force & effect.barred;
      in_force = effect.arms | (in_force & !effect.releases);
      applied |= in_force;
    }
    if (applied) result.applied += corpus.objects(trace);
    if (applied && !broken && !(in_force && rule.bars_end)) result.held += corpus.objects(trace);
  }
  return result;
}

/// Two rules that differ in their triggers only, or in what they bar only, say the same as one.
bool join(Rule& rule, const Rule& other) {
  const bool same_triggers = rule.from_start == other.from_start && rule.after == other.after;
  const bool same_ban = rule.bars_end == other.bars_end && rule.barred == other.barred;
  if (rule.until != other.until || !(same_triggers || same_ban)) return false;
  rule = {rule.from_start || other.from_start, union_of(rule.after, other.after),
          union_of(rule.barred, other.barred), rule.bars_end || other.bars_end, rule.until};
  return true;
}

}  // namespace

EventSet all_events(std::size_t event_count) { return all_events_but({}, event_count); }

EventSet all_events_but(const EventSet& left_out, std::size_t event_count) {
  EventSet set;
  for (const EventId event : Ids<EventId>(event_count)) {
    if (!contains(left_out, event)) set.push_back(event);
  }
  return set;
}

EventSet union_of(const EventSet& a, const EventSet& b) {
  EventSet both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

bool contains(const EventSet& set, EventId event) {
  return std::binary_search(set.begin(), set.end(), event);
}

std::vector<Rule> join_alike(std::span<const Rule> rules) {
  std::vector<Rule> joined;
  for (const Rule& rule : rules) {
    if (std::none_of(joined.begin(), joined.end(),
                     [&](Rule& earlier) { return join(earlier, rule); })) {
      joined.push_back(rule);
    }
  }
  return joined;
}

Dfa to_dfa(const Rule& rule, std::size_t event_count) {
  return explore(
      event_count, rule.from_start, [&](bool in_force) { return !in_force || !rule.bars_end; },
      [&](bool in_force, EventId event) -> std::optional<bool> {
        if (in_force && contains(rule.barred, event)) return std::nullopt;
        return rule.in_force_after(in_force, event);
      });
}

bool satisfies(const Dfa& dfa, const Rule& rule) {
  return !find_difference(dfa, to_dfa(rule, dfa.event_count()));
}

Dfa enforce(const Dfa& dfa, const Rule& rule, std::size_t max_states) {
  return minimize(intersect(dfa, to_dfa(rule, dfa.event_count()), max_states));
}

std::vector<SupportedRule> measure_support(std::span<const Rule> rules, const Corpus& corpus) {
  std::vector<SupportedRule> measured(rules.size());
  tbb::parallel_for(std::size_t{0}, rules.size(),
                    [&](std::size_t i) { measured[i] = measure(rules[i], corpus); });
  return measured;
}

std::optional<std::size_t> broken_since(const Rule& rule, TraceView history,
                                        std::optional<EventId> next) {
  if (!(next ? contains(rule.barred, *next) : rule.bars_end)) return std::nullopt;
  for (std::size_t passed = history.size(); passed > 0; --passed) {
    const EventId event = history[passed - 1];
    if (contains(rule.after, event)) return passed;
    if (event == kGap || contains(rule.until, event)) return std::nullopt;
  }
  return rule.from_start ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace heddle
