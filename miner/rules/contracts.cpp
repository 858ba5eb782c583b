#include "rules/contracts.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <set>

namespace heddle {
namespace {

using Kind = Variable::Kind;

/// A variable with no more values than this is taken for an enumeration.
constexpr std::size_t kMostEnumerated = 8;
/// As in Daikon, an inequality must be less than 1% likely to hold by chance: 2^-7 is.
constexpr std::uint64_t kFewestSamples = 7;

/// How often each pair of valuations was seen: after, then before.
using Samples = std::map<std::pair<ValuationId, ValuationId>, std::uint64_t>;

bool is_number(const Variable& variable) {
  return variable.kind == Kind::kInteger || variable.kind == Kind::kSize;
}

Samples all_samples(const Corpus& corpus) {
  Samples samples;
  corpus.for_each_sampled(
      [&](TraceView, std::span<const ValuationId> history, std::uint64_t objects) {
        for (const ValuationId valuation : history) samples[{valuation, kNotSampled}] += objects;
      });
  return samples;
}

std::set<std::int64_t> constants_for(std::size_t variable, const ValueTable& values,
                                     const Samples& samples) {
  if (!is_number(values.variables()[variable])) return {0};
  std::set<std::int64_t> constants;
  for (const auto& [pair, count] : samples) {
    if (const std::int64_t value = values.value(pair.first, variable); value != kUnknown)
      constants.insert(value);
    if (constants.size() > kMostEnumerated) return {-1, 0, 1, 2};
  }
  return constants;
}

/// Daikon says "one of" only of up to three values.
bool has_few_values(std::size_t variable, const Samples& samples, const ValueTable& values) {
  std::set<std::int64_t> seen;
  return std::ranges::all_of(samples, [&](const auto& sample) {
    seen.insert(values.value(sample.first.first, variable));
    return seen.size() <= 3;
  });
}

/// Each of `candidates` narrowed to the orders that the samples have, where that says more.
Condition infer(const Condition& candidates, const Samples& samples, const ValueTable& values,
                std::uint64_t fewest = kFewestSamples) {
  Condition found;
  for (const auto& [comparison, possible] : candidates) {
    Orders seen = 0;
    std::uint64_t known = 0;
    for (auto sample = samples.begin(); sample != samples.end() && seen != possible; ++sample) {
      const Orders order = order_of(comparison, values, sample->first.first, sample->first.second);
      seen |= order;
      known += order != 0 ? sample->second : 0;
    }
    const bool is_justified =
        seen == kEqual || !is_number(values.variables()[comparison.left]) || known >= fewest;
    const bool skips_a_constant =
        seen == (kLess | kGreater) && !comparison.right && comparison.offset != 0;
    if (skips_a_constant && !has_few_values(comparison.left, samples, values)) continue;
    if (seen != 0 && seen != possible && is_justified) found.push_back({comparison, seen});
  }
  return found;
}

/// Each variable against its own value before the call, and that plus and minus one.
Condition changes_of(const ValueTable& values) {
  Condition changes;
  for (std::size_t variable = 0; variable < values.variables().size(); ++variable) {
    const std::int64_t reach = is_number(values.variables()[variable]) ? 1 : 0;
    for (std::int64_t offset = -reach; offset <= reach; ++offset)
      changes.push_back({{variable, variable, offset, true}, kAnyOrder});
  }
  return changes;
}

}  // namespace

Orders order_of(const Comparison& comparison, const ValueTable& values, ValuationId now,
                ValuationId before) {
  const std::int64_t left = values.value(now, comparison.left);
  const std::int64_t right =
      comparison.right ? values.value(comparison.right_is_before ? before : now, *comparison.right)
                       : 0;
  if (left == kUnknown || right == kUnknown) return 0;
  const auto order = __int128{left} <=> __int128{right} + comparison.offset;
  return order < 0 ? kLess : order > 0 ? kGreater : kEqual;
}

bool holds(const Condition& condition, const ValueTable& values, ValuationId now) {
  return std::ranges::all_of(condition, [&](const Invariant& invariant) {
    return (order_of(invariant.comparison, values, now) & ~invariant.orders) == 0;
  });
}

Condition find_comparisons(const Corpus& corpus) {
  const ValueTable& values = corpus.values();
  const std::vector<Variable>& variables = values.variables();
  const Samples samples = all_samples(corpus);
  std::vector<std::size_t> by_name(variables.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, {}, [&](std::size_t i) {
    return std::pair(is_number(variables[i]), variables[i].name);
  });
  Condition comparisons;
  for (const std::size_t left : by_name) {
    for (const std::int64_t constant : constants_for(left, values, samples))
      comparisons.push_back({{left, std::nullopt, constant}});
  }
  for (const std::size_t left : by_name) {
    for (const std::size_t right : by_name) {
      if (!is_number(variables[left]) || !is_number(variables[right])) continue;
      if (variables[left].name > variables[right].name) comparisons.push_back({{left, right}});
      if (variables[left].kind == Kind::kInteger && variables[right].kind == Kind::kSize)
        comparisons.push_back({{left, right, -1}});
    }
  }
  tbb::parallel_for(std::size_t{0}, comparisons.size(), [&](std::size_t i) {
    for (const auto& [pair, count] : samples)
      comparisons[i].orders |= order_of(comparisons[i].comparison, values, pair.first);
  });
  std::erase_if(comparisons, [](const Invariant& invariant) { return invariant.orders == 0; });
  return comparisons;
}

Contracts infer_contracts(const Corpus& corpus) {
  struct Seen {
    Samples before, after, first;
  };
  std::vector<Seen> seen(corpus.alphabet.size());
  corpus.for_each_sampled(
      [&](TraceView events, std::span<const ValuationId> history, std::uint64_t objects) {
        for (std::size_t i = 0; i < events.size(); ++i) {
          if (events[i] == kGap) continue;
          Seen& of_event = seen[index(events[i])];
          if (i == 0) {
            of_event.first[{history[i], kNotSampled}] += objects;
            continue;
          }
          of_event.before[{history[i - 1], kNotSampled}] += objects;
          if (history[i] != kNotSampled) of_event.after[{history[i], history[i - 1]}] += objects;
        }
      });
  const ValueTable& values = corpus.values();
  Contracts contracts{values.variables().size(), find_comparisons(corpus),
                      std::vector<Contract>(seen.size())};
  Condition afterwards = changes_of(values);
  afterwards.insert(afterwards.end(), contracts.always.begin(), contracts.always.end());
  tbb::parallel_for(std::size_t{0}, seen.size(), [&](std::size_t i) {
    Contract& contract = contracts.of_event[i];
    if (!seen[i].before.empty()) contract.pre = infer(contracts.always, seen[i].before, values);
    if (!seen[i].after.empty()) contract.post = infer(afterwards, seen[i].after, values);
    if (!seen[i].first.empty())
      contract.initial = infer(contracts.always, seen[i].first, values, 1);
  });
  return contracts;
}

std::string spell(const Invariant& invariant, const ValueTable& values) {
  constexpr std::array kSigns{"", "<", "==", "<=", ">", "!=", ">=", ""};
  const Comparison& comparison = invariant.comparison;
  const Variable& left = values.variables()[comparison.left];
  const bool is_zero = invariant.orders == kEqual;
  if (left.kind == Kind::kBoolean) return (is_zero ? "!" : "") + left.name;
  if (left.kind == Kind::kPointer) return left.name + (is_zero ? " == null" : " != null");
  std::string right = comparison.right ? values.variables()[*comparison.right].name
                                       : std::to_string(comparison.offset);
  if (comparison.right && comparison.offset != 0) right += fmt::format("{:+}", comparison.offset);
  return fmt::format("{} {} {}", left.name, kSigns[invariant.orders], right);
}

}  // namespace heddle
