#pragma once

// Linear temporal logic over finite traces, in Texada's syntax. A trace is followed by an endless
// run of no event: at its last event "X a" fails and "X !a" holds.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace heddle::ltl {

enum class Operator : std::uint8_t {
  kTrue,
  kFalse,
  kAtom,
  kNot,
  kNext,
  kAlways,
  kEventually,
  kAnd,
  kOr,
  kImplies,
  kEquivalent,
  kUntil,
  kWeakUntil,
  kRelease,
  kStrongRelease,
};

struct Node {
  Operator op;
  std::size_t left = 0;  ///< The only operand of a unary operator; for an atom, its number.
  std::size_t right = 0;
  bool operator==(const Node&) const = default;
};

struct Atom {
  std::string name;
  bool is_quoted;
  bool operator==(const Atom&) const = default;
};

struct Formula {
  static constexpr std::size_t kMaxNodes = 256;
  static constexpr std::size_t kMaxAtoms = 64;

  /// Operands come before their operator, and the whole formula last.
  std::vector<Node> nodes;
  std::vector<Atom> atoms;
};

/// What to make of a word such as "Flush". "Fy" is "F y" either way.
enum class CapitalWords : std::uint8_t { kBeginWithOperators, kAreAmbiguous };

/// `where` is the place of the text's first character.
Formula parse(std::string_view text, const Location& where, CapitalWords capitals);

/// The formula in full, with each atom spelt as `names` says.
std::string spell(const Formula& formula, const std::vector<std::string>& names);

}  // namespace heddle::ltl
