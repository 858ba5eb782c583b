#include "rules/proposals.h"

#include <oneapi/tbb/parallel_for.h>

#include <bit>
#include <map>
#include <set>

namespace heddle {
namespace {

/// Sets are one word. The commonest events get a bit each, and all others share the last.
using Mask = std::uint64_t;
constexpr std::size_t kOwnBits = 63;
constexpr Mask kRareEvents = Mask{1} << kOwnBits;

/// A rule that more events can lift is neither readable nor likely.
constexpr int kMostLifters = 5;

class Bits {
 public:
  explicit Bits(const std::vector<double>& weights) : masks_(weights.size(), kRareEvents) {
    common_ = all_events(weights.size() - 1);
    std::sort(common_.begin(), common_.end(), [&](EventId a, EventId b) {
      return std::pair(-weights[index(a)], a) < std::pair(-weights[index(b)], b);
    });
    common_.resize(std::min(common_.size(), kOwnBits));
    for (std::size_t bit = 0; bit < common_.size(); ++bit)
      masks_[index(common_[bit])] = Mask{1} << bit;
  }

  Mask of(EventId event) const { return masks_[index(event)]; }
  const std::vector<EventId>& common() const { return common_; }

  EventSet events_in(Mask mask) const {
    EventSet events = all_events(masks_.size() - 1);
    std::erase_if(events, [&](EventId event) { return (of(event) & mask) == 0; });
    return events;
  }

 private:
  std::vector<Mask> masks_;
  std::vector<EventId> common_;
};

/// Keeps only the sets that hold no other: whatever meets those meets all. Returns whether
/// they changed.
bool add_minimal(std::vector<Mask>& sets, Mask added) {
  constexpr std::size_t kMostSets = 256;
  if (std::any_of(sets.begin(), sets.end(), [&](Mask set) { return (set & ~added) == 0; }))
    return false;
  std::erase_if(sets, [&](Mask set) { return (added & ~set) == 0; });
  sets.push_back(added);
  if (sets.size() > kMostSets) sets = {0};
  return true;
}

/// Among equals the rarest event wins, which keeps the rule in force for longest.
std::optional<Mask> hitting_set(std::vector<Mask> sets) {
  if (std::count(sets.begin(), sets.end(), 0) > 0) return std::nullopt;
  Mask chosen = 0;
  for (const Mask set : sets) chosen |= std::has_single_bit(set) ? set : 0;
  for (;;) {
    std::erase_if(sets, [&](Mask set) { return (set & chosen) != 0; });
    if (std::popcount(chosen) > kMostLifters) return std::nullopt;
    if (sets.empty()) return chosen;
    std::pair<std::ptrdiff_t, Mask> best{0, 0};
    for (Mask bit = 1; bit != 0; bit <<= 1) {
      best = std::max(best, {std::count_if(sets.begin(), sets.end(),
                                           [&](Mask set) { return (set & bit) != 0; }),
                             bit});
    }
    chosen |= best.second;
  }
}

/// For each symbol, the sets of events that can lie between a trigger and it. The end symbol as a
/// trigger stands for the start.
using Between = std::vector<std::vector<Mask>>;

Between find_between(EventId trigger, const PrefixTree& tree, const Bits& bits) {
  Between between(tree.symbol_count());
  std::vector<std::optional<Mask>> since(tree.size());
  if (trigger == tree.end_symbol()) since[0] = 0;
  for (std::size_t i = 1; i < tree.size(); ++i) {
    const PrefixTree::Node& node = tree.nodes[i];
    if (const auto before = since[node.parent]) {
      add_minimal(between[index(node.symbol)], *before);
      since[i] = *before | bits.of(node.symbol);
    }
    if (node.symbol == trigger) since[i] = 0;
  }
  return between;
}

Between find_between(EventId trigger, const Dfa& dfa, const Bits& bits) {
  Between between(dfa.event_count() + 1);
  std::vector<std::vector<Mask>> since(dfa.size());
  std::vector<std::pair<StateId, Mask>> pending;
  const auto reach = [&](StateId state, Mask events) {
    if (state != kNoState && add_minimal(since[index(state)], events))
      pending.emplace_back(state, events);
  };
  if (index(trigger) == dfa.event_count()) {
    reach(kStart, 0);
  } else {
    for (const StateId state : dfa.states()) reach(dfa.next(state, trigger), 0);
  }
  for (std::size_t i = 0; i < pending.size(); ++i) {
    const auto [state, events] = pending[i];
    if (dfa.accepting(state)) add_minimal(between.back(), events);
    for (const EventId event : dfa.allowed(state)) {
      add_minimal(between[index(event)], events);
      reach(dfa.next(state, event), events | bits.of(event));
    }
  }
  return between;
}

/// One rule for each trigger and set of lifters.
template <class Traces>
std::vector<Rule> propose(const Traces& traces, const std::vector<double>& weights) {
  const Bits bits(weights);
  const auto boundary = static_cast<EventId>(weights.size() - 1);
  std::vector<EventId> triggers{boundary};
  triggers.insert(triggers.end(), bits.common().begin(), bits.common().end());
  std::vector<std::map<Mask, Rule>> of_trigger(triggers.size());
  tbb::parallel_for(std::size_t{0}, triggers.size(), [&](std::size_t i) {
    const Between between = find_between(triggers[i], traces, bits);
    for (const EventId symbol : Ids<EventId>(between.size())) {
      const auto lifters = hitting_set(between[index(symbol)]);
      if (!lifters) continue;
      Rule& rule = of_trigger[i][*lifters];
      if (symbol == boundary) rule.bars_end = true;
      if (symbol != boundary) rule.barred.push_back(symbol);
    }
  });
  std::vector<Rule> rules;
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    for (auto& [lifters, rule] : of_trigger[i]) {
      rule.from_start = triggers[i] == boundary;
      if (!rule.from_start) rule.after = {triggers[i]};
      rule.until = bits.events_in(lifters);
      rules.push_back(std::move(rule));
    }
  }
  return rules;
}

/// The rule with every trigger of the `others` that promise as much.
Rule with_all_triggers(Rule rule, std::span<const Rule> others) {
  for (const Rule& other : others) {
    if (other.until != rule.until || (rule.bars_end && !other.bars_end) ||
        !std::ranges::includes(other.barred, rule.barred)) {
      continue;
    }
    rule.from_start = rule.from_start || other.from_start;
    rule.after = union_of(rule.after, other.after);
  }
  return rule;
}

}  // namespace

std::vector<Rule> propose_rules(const PrefixTree& tree) {
  std::vector<double> weights(tree.symbol_count());
  for (const PrefixTree::Node& node : tree.nodes) weights[index(node.symbol)] += node.weight;
  return propose(tree, weights);
}

std::vector<Rule> propose_rules(const Dfa& dfa) {
  std::vector<double> weights(dfa.event_count() + 1);
  dfa.for_each_edge([&](StateId, EventId event, StateId) { ++weights[index(event)]; });
  const std::vector<Rule> single = propose(dfa, weights);
  std::set<Rule> joined;
  for (const Rule& rule : single) joined.insert(with_all_triggers(rule, single));
  return {joined.begin(), joined.end()};
}

}  // namespace heddle
