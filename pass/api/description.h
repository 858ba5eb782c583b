#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/duration.h"
#include "core/error.h"

namespace heddle::api {

/// Where a call's object is found.
struct ObjectSource {
  enum class Kind : std::uint8_t { kReturn, kArgument, kThroughArgument, kGlobal, kThread, kThis };

  Kind kind = Kind::kGlobal;
  unsigned argument = 0;  ///< Counted as in the source.
  unsigned element = 0;   ///< The 1 of `*arg0[1]`.
};

enum class Role : std::uint8_t {
  kUse,
  kCreate,
  kDestroy,
  kLock,
  kUnlock,
  kCopy,
  kMove,
  kTransfer,
  kRetain,
  kRelease
};
inline constexpr std::array kRoleNames{"use",  "create", "destroy",  "lock",   "unlock",
                                       "copy", "move",   "transfer", "retain", "release"};

/// Turns a result or an argument into a name.
struct Naming {
  enum class Kind : std::uint8_t { kBool, kNull, kZero, kSign, kTable };
  static constexpr std::size_t kMaxValues = 124;

  Kind kind = Kind::kTable;
  /// TRUE, FALSE; OK, NULL; OK, ERROR; POS, ZERO, NEG; or one for each of `values`, and then
  /// perhaps one for all other values.
  std::vector<std::string> names;
  std::vector<std::int64_t> values;

  bool names_others() const { return kind == Kind::kTable && names.size() > values.size(); }
};

/// A value to sample after each call.
struct Field {
  enum class Kind : std::uint8_t { kSigned, kUnsigned, kBoolean, kPointer };
  /// Where in the object, and what.
  struct Layout {
    std::uint64_t offset_bits = 0;
    unsigned bits = 0;  ///< Unused for a pointer.
    Kind kind = Kind::kSigned;
  };

  std::string name;
  std::string member;  ///< As in "header.length". The compiler then gives the layout.
  std::string getter;
  std::string variable;  ///< For a global's: its symbol, which the compiler gives too.
  Layout layout;
  Location where;
};

struct Label {
  ObjectSource source;         ///< `argN`, `this` or `global`.
  std::optional<Field> field;  ///< Of the source, or else that itself is read.
  Naming naming;
};

/// What one function does to one object.
struct Call {
  std::string function;
  std::string event;
  ObjectSource object;
  Role role = Role::kUse;
  std::optional<Label> label;
  std::optional<Naming> outcome;
  /// The outcomes with which the role applies; nothing means always.
  std::optional<std::vector<std::string>> when;
  bool nested = false;  ///< Recorded even when the API calls it on itself.
  bool pure = false;    ///< It only observes its object.
  bool again = false;   ///< A create that is a plain use on a live object.
  bool on_change =
      false;  ///< Recorded only when its label or its outcome is another than last time.
  std::optional<std::string> overload;  ///< Its parameters, as `plain_name` spells them.
  /// For a base class's method: how far into the object that base lies.
  std::optional<std::int64_t> offset;
  std::optional<unsigned> parent;  ///< The argument that the new object must not outlive.
  /// For `explore`: C++ expressions to try, by argument.
  std::map<unsigned, std::vector<std::string>> values;
  Location where;

  bool creates() const { return role == Role::kCreate || role == Role::kCopy; }
  bool may_destroy() const {
    return role == Role::kDestroy || role == Role::kTransfer || role == Role::kRelease;
  }
};

/// What gives a protocol's events their times.
struct Clock {
  std::string getter;  ///< Returns a 32-bit count of ticks. Empty for the system's monotonic clock.
  Micros tick = 1;
};

/// The calls that share an object.
struct Protocol {
  std::string name;
  std::vector<Call> calls;
  std::vector<Field> fields;
  std::optional<Clock> clock;
  /// Untraced code makes and ends these objects too.
  bool foreign = false;
  /// The width of an integer handle behind `*argN`, where the description gives it.
  std::optional<unsigned> handle_bits;
  Location where;

  // For `explore`.
  std::vector<std::string> headers;
  std::string type;  ///< The class to make, if it is a template.

  bool has_create() const { return std::ranges::any_of(calls, &Call::creates); }
};

using Description = std::vector<Protocol>;

}  // namespace heddle::api
