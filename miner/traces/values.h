#pragma once

#include <limits>
#include <string>

#include "core/error.h"
#include "core/ids.h"
#include "core/sequence_set.h"

namespace heddle {

/// A field of the object, or a getter's result.
struct Variable {
  enum class Kind : std::uint8_t { kInteger, kBoolean, kPointer, kSize };

  std::string name;
  Kind kind;
};

enum class ValuationId : std::uint32_t {};
/// After an event whose object was not sampled.
inline constexpr ValuationId kNotSampled{0};
inline constexpr std::int64_t kUnknown = std::numeric_limits<std::int64_t>::min();

/// The variables of one protocol, and each distinct combination of their values.
class ValueTable {
 public:
  static constexpr std::size_t kMaxVariables = 64;
  /// Past this many values in distinct combinations, further ones count as not sampled.
  static constexpr std::size_t kMaxValues = std::size_t{1} << 22;

  ValueTable() { valuations_.insert({}); }

  /// The variable's position; `kMaxVariables` if there is no room for it.
  std::size_t variable(std::string_view name, Variable::Kind kind);
  const std::vector<Variable>& variables() const { return variables_; }

  /// `values` has one for each variable, or for the first few.
  ValuationId intern(std::span<const std::int64_t> values);
  /// Reads "size=1,open=true,next=null", in which a pointer is "null" or "set" and the name of a
  /// size ends in "[]".
  ValuationId parse(std::string_view text, const Location& where);

  /// For a boolean or a pointer, 0 or 1.
  std::int64_t value(ValuationId valuation, std::size_t variable) const;
  std::size_t size() const { return valuations_.size(); }

  /// The valuation after each event of a trace.
  SequenceSet<ValuationId> histories;

 private:
  std::vector<Variable> variables_;
  SequenceSet<std::int64_t> valuations_;
};

}  // namespace heddle
