#pragma once

// Value invariants of the kinds that Daikon infers, as pre- and postconditions. The values before
// a call are those after the object's previous one.

#include <optional>

#include "traces/corpus.h"

namespace heddle {

/// A variable against a constant, or against a variable plus a constant.
struct Comparison {
  std::size_t left;
  std::optional<std::size_t> right;
  std::int64_t offset = 0;
  bool right_is_before = false;  ///< In a postcondition: its value before the call.
  auto operator<=>(const Comparison&) const = default;
};

/// A set of the ways in which a comparison can come out. Empty where a value is unknown.
using Orders = std::uint8_t;
inline constexpr Orders kLess = 1;
inline constexpr Orders kEqual = 2;
inline constexpr Orders kGreater = 4;
inline constexpr Orders kAnyOrder = 7;

struct Invariant {
  Comparison comparison;
  Orders orders;
  auto operator<=>(const Invariant&) const = default;
};
using Condition = std::vector<Invariant>;

struct Contract {
  /// On the values before it. Empty if it only ever came first.
  std::optional<Condition> pre;
  /// Empty if no values were seen after it, as with a destroy.
  std::optional<Condition> post;
  /// On the values after it, if it ever came first.
  std::optional<Condition> initial;
};

struct Contracts {
  std::size_t variable_count;
  Condition always;
  std::vector<Contract> of_event;
};

Orders order_of(const Comparison& comparison, const ValueTable& values, ValuationId now,
                ValuationId before = kNotSampled);
bool holds(const Condition& condition, const ValueTable& values, ValuationId now);

/// What is worth comparing: booleans with false, pointers with null, and numbers with -1 to 2, with
/// each of their values if they have few, with each other, and with a length less one. Each comes
/// with the orders that occur. The simplest come first, and then by their variables' names.
Condition find_comparisons(const Corpus& corpus);

Contracts infer_contracts(const Corpus& corpus);

/// "size < capacity".
std::string spell(const Invariant& invariant, const ValueTable& values);

}  // namespace heddle
