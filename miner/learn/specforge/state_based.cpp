#include "learn/specforge/state_based.h"

#include <fmt/ranges.h>

#include <set>

#include "core/installation.h"
#include "core/sort_unique.h"
#include "learn/ktails.h"
#include "learn/solver/abstraction.h"

namespace heddle {
namespace {

Abstraction abstract(const Contracts& contracts, std::span<const Condition> predicates) {
  Abstraction abstraction;
  reinterpret_cast<Abstractor>(load_module_symbol("libheddle_solver.so", kAbstractorName))(
      contracts, predicates, abstraction);
  return abstraction;
}

std::vector<Condition> clauses_of(const Contracts& contracts) {
  std::vector<Condition> clauses;
  for (const Contract& contract : contracts.of_event) {
    for (const Invariant& invariant : contract.pre.value_or(Condition()))
      clauses.push_back({invariant});
  }
  sort_unique(clauses);
  return clauses;
}

/// Finds the state of each valuation, and adds those that the abstraction lacks.
class StateFinder {
 public:
  StateFinder(const ValueTable& values, std::span<const Condition> predicates,
              Abstraction& abstraction)
      : values_(values),
        predicates_(predicates),
        abstraction_(abstraction),
        known_(values.size(), kNoState) {
    for (const std::vector<bool>& truths : abstraction.truths)
      states_.emplace(truths, static_cast<StateId>(Abstraction::kFirstLive + states_.size()));
    known_[index(kNotSampled)] = Abstraction::kDestroyed;
  }

  StateId operator()(ValuationId valuation) {
    StateId& known = known_[index(valuation)];
    if (known != kNoState) return known;
    std::vector<bool> truths;
    for (const Condition& predicate : predicates_)
      truths.push_back(holds(predicate, values_, valuation));
    const auto [state, is_new] =
        states_.try_emplace(truths, static_cast<StateId>(abstraction_.size()));
    if (is_new) abstraction_.truths.push_back(std::move(truths));
    return known = state->second;
  }

 private:
  const ValueTable& values_;
  std::span<const Condition> predicates_;
  Abstraction& abstraction_;
  std::vector<StateId> known_;
  std::map<std::vector<bool>, StateId> states_;
};

/// Contracts say nothing of ends. An object may end anywhere, unless all were destroyed.
Nfa to_nfa(Abstraction abstraction, const Corpus& corpus) {
  bool ends_alive = false;
  corpus.for_each_sampled(
      [&](TraceView events, std::span<const ValuationId> history, std::uint64_t) {
        ends_alive = ends_alive || (events.back() != kGap && history.back() != kNotSampled);
      });
  Nfa nfa{abstraction.size(),
          corpus.alphabet.size(),
          {kStart},
          {Abstraction::kDestroyed},
          std::move(abstraction.edges)};
  for (std::size_t state = Abstraction::kFirstLive; ends_alive && state < nfa.state_count; ++state)
    nfa.accepting.push_back(static_cast<StateId>(state));
  return nfa;
}

/// Drops each invariant that the others imply for all the values that were seen.
Condition shorten(Condition condition, const ValueTable& values) {
  constexpr std::size_t kMostValuations = 2000;
  const auto count_holding = [&] {
    std::size_t count = 0;
    for (const ValuationId valuation : Ids<ValuationId>(std::min(values.size(), kMostValuations)))
      count += holds(condition, values, valuation) ? 1 : 0;
    return count;
  };
  const std::size_t holding = count_holding();
  for (std::size_t i = condition.size(); i-- > 0;) {
    const Orders orders = std::exchange(condition[i].orders, kAnyOrder);
    if (count_holding() != holding) condition[i].orders = orders;
  }
  std::erase_if(condition,
                [](const Invariant& invariant) { return invariant.orders == kAnyOrder; });
  return condition;
}

/// For each live state, what held there and what it enables.
std::vector<std::string> describe(Abstraction abstraction, std::span<const Condition> enabled,
                                  const Corpus& corpus, Condition always) {
  const ValueTable& values = corpus.values();
  for (Invariant& invariant : always) invariant.orders = 0;
  std::map<StateId, Condition> seen;
  StateFinder state_of(values, enabled, abstraction);
  for (const ValuationId valuation : Ids<ValuationId>(values.size())) {
    for (Invariant& invariant : seen.try_emplace(state_of(valuation), always).first->second)
      invariant.orders |= order_of(invariant.comparison, values, valuation);
  }
  std::vector<std::string> lines;
  for (std::size_t live = 0; live < abstraction.truths.size(); ++live) {
    std::set<std::string> events;
    for (const EventId event : corpus.alphabet.events()) {
      if (abstraction.truths[live][index(event)]) events.insert(corpus.alphabet.name(event));
    }
    std::vector<std::string> clauses;
    if (const auto held = seen.find(static_cast<StateId>(Abstraction::kFirstLive + live));
        held != seen.end()) {
      for (const Invariant& clause : shorten(held->second, values))
        clauses.push_back(spell(clause, values));
    } else {
      clauses.emplace_back("never seen");
    }
    lines.push_back(
        fmt::format("state [{}] enables {}", fmt::join(clauses, ", "), fmt::join(events, " ")));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

Nfa learn_contractor(const Corpus& corpus, const Contracts& contracts,
                     std::vector<std::string>& described) {
  const Condition never{{{0}, 0}};
  std::vector<Condition> enabled;
  enabled.reserve(contracts.of_event.size());
  for (const Contract& contract : contracts.of_event)
    enabled.push_back(contract.pre.value_or(never));
  Abstraction abstraction = abstract(contracts, enabled);
  described = describe(abstraction, enabled, corpus, contracts.always);
  return to_nfa(std::move(abstraction), corpus);
}

Nfa learn_temi(const Corpus& corpus, const Contracts& contracts, bool optimistic) {
  const std::vector<Condition> clauses = clauses_of(contracts);
  Abstraction abstraction = optimistic ? abstract(contracts, clauses) : Abstraction();
  StateFinder state_of(corpus.values(), clauses, abstraction);
  corpus.for_each_sampled(
      [&](TraceView events, std::span<const ValuationId> history, std::uint64_t) {
        for (std::size_t i = 0; i < events.size(); ++i) {
          const bool is_last = i + 1 == events.size();
          if (events[i] == kGap || (i > 0 && history[i - 1] == kNotSampled) ||
              (history[i] == kNotSampled && !is_last))
            continue;
          abstraction.edges.push_back(
              {i == 0 ? kStart : state_of(history[i - 1]), events[i], state_of(history[i])});
        }
      });
  return to_nfa(std::move(abstraction), corpus);
}

Nfa learn_sekt(const Corpus& corpus, const Contracts& contracts, std::size_t k) {
  const std::vector<Condition> clauses = clauses_of(contracts);
  Abstraction abstraction;
  StateFinder state_of(corpus.values(), clauses, abstraction);
  const auto end = static_cast<EventId>(corpus.alphabet.size());
  std::vector<TailNode> tree{{0, end, kStart}};
  absl::flat_hash_map<std::tuple<std::uint32_t, EventId, StateId>, std::uint32_t> children;
  const auto follow = [&](std::uint32_t node, EventId symbol, StateId state) {
    const auto [child, is_new] =
        children.try_emplace({node, symbol, state}, static_cast<std::uint32_t>(tree.size()));
    if (is_new) tree.push_back({node, symbol, state});
    return child->second;
  };
  corpus.for_each_sampled(
      [&](TraceView events, std::span<const ValuationId> history, std::uint64_t) {
        const Piece piece = first_piece(events);
        std::uint32_t node = 0;
        for (std::size_t i = 0; i < piece.events.size(); ++i)
          node = follow(node, events[i], state_of(history[i]));
        if (piece.ends) follow(node, end, kStart);
      });
  return merge_tails(tree, corpus.alphabet.size(), k);
}

}  // namespace heddle
