#include "learn/rule_list.h"

#include <map>
#include <set>

#include "automata/product.h"
#include "learn/rule_learner.h"
#include "rules/proposals.h"

namespace heddle {
namespace {

/// No list could explain a larger automaton, or more rules than this be read.
constexpr std::size_t kMostStates = 400;
constexpr std::size_t kMostRules = 30;
constexpr double kLeastEvidence = 1;

/// The rule without the triggers that it and the others make needless; nothing if they imply it.
std::optional<Rule> shorten(std::span<const Rule> rules, std::size_t position,
                            std::size_t event_count) {
  Rule rule = rules[position];
  try {
    Dfa others = Dfa::universal(event_count);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (i != position) others = enforce(others, rules[i], 4 * kMostStates);
    }
    if (satisfies(others, rule)) return std::nullopt;
    // "After anything" is short as it is.
    if (rule.after.size() == event_count) return rule;
    const auto try_instead = [&](const Rule& shorter) {
      if ((shorter.from_start || !shorter.after.empty()) &&
          satisfies(intersect(others, to_dfa(shorter, event_count)), rules[position]))
        rule = shorter;
    };
    for (std::size_t i = rule.after.size(); i-- > 0;) {
      Rule shorter = rule;
      shorter.after.erase(shorter.after.begin() + static_cast<std::ptrdiff_t>(i));
      try_instead(shorter);
    }
    Rule shorter = rule;
    shorter.from_start = false;
    try_instead(shorter);
    return rule;
  } catch (const TooManyStates&) {
    return rule;
  }
}

/// For each state that some events always lead to: right after those, only its own.
std::vector<Rule> list_successors(const Dfa& dfa) {
  std::vector<std::set<StateId>> targets(dfa.event_count());
  dfa.for_each_edge([&](StateId, EventId event, StateId to) { targets[index(event)].insert(to); });
  std::map<EventSet, EventSet> by_allowed;
  for (const EventId event : dfa.events()) {
    EventSet allowed;
    for (const StateId state : targets[index(event)])
      allowed = union_of(allowed, dfa.allowed(state));
    if (allowed.size() < dfa.event_count()) by_allowed[allowed].push_back(event);
  }
  std::vector<Rule> rules;
  rules.reserve(by_allowed.size());
  for (const auto& [allowed, after] : by_allowed)
    rules.push_back({.after = after,
                     .barred = all_events_but(allowed, dfa.event_count()),
                     .until = all_events(dfa.event_count())});
  return rules;
}

}  // namespace

std::vector<SupportedRule> list_rules(const Dfa& dfa, const PrefixTree& tree,
                                      const Corpus& corpus) {
  if (dfa.size() > kMostStates) return {};
  std::vector<Rule> rules = refine_by_rules(Dfa::universal(dfa.event_count()), propose_rules(dfa),
                                            tree, kLeastEvidence, kMostStates, kMostRules)
                                .rules;
  // In a machine that goes round, what may come next says more than such rules could.
  if (rules.size() == kMostRules) {
    if (const std::vector<Rule> successors = list_successors(dfa);
        successors.size() <= kMostRules && 4 * dfa.edge_count() < dfa.size() * dfa.event_count())
      return measure_support(successors, corpus);
  }
  rules = join_alike(rules);
  for (std::size_t i = rules.size(); i-- > 0;) {
    if (const std::optional<Rule> shorter = shorten(rules, i, dfa.event_count())) {
      rules[i] = *shorter;
    } else {
      rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return measure_support(rules, corpus);
}

}  // namespace heddle
