#include "traces/values.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/str_split.h>

#include "core/text.h"

namespace heddle {

using Kind = Variable::Kind;

std::size_t ValueTable::variable(std::string_view name, Kind kind) {
  const auto found = std::ranges::find(variables_, name, &Variable::name);
  const auto position = static_cast<std::size_t>(found - variables_.begin());
  if (found != variables_.end()) {
    // An address passes for an integer until it is null.
    if (kind == Kind::kPointer) found->kind = kind;
  } else if (position < kMaxVariables) {
    variables_.push_back({std::string(name), kind});
  }
  return position;
}

ValuationId ValueTable::intern(std::span<const std::int64_t> values) {
  while (!values.empty() && values.back() == kUnknown) values = values.first(values.size() - 1);
  if (valuations_.total_length() > kMaxValues)
    return static_cast<ValuationId>(valuations_.find(values).value_or(0));
  return static_cast<ValuationId>(valuations_.insert(values).first);
}

ValuationId ValueTable::parse(std::string_view text, const Location& where) {
  absl::InlinedVector<std::int64_t, kMaxVariables> values;
  for (const absl::string_view piece : absl::StrSplit(to_absl(text), ',', absl::SkipEmpty())) {
    const std::string_view pair(piece.data(), piece.size());
    const std::string_view name = pair.substr(0, pair.find('='));
    const std::string_view word = pair.substr(std::min(name.size() + 1, pair.size()));
    const auto is = [&](std::string_view other) { return equals_ignoring_case(word, other); };
    const bool is_boolean = is("true") || is("false");
    const bool is_pointer = is("set") || is("null");
    const auto value = is_boolean || is_pointer
                           ? std::optional<std::int64_t>(is("true") || is("set"))
                           : parse_number<std::int64_t>(word);
    if (name.empty() || !value)
      throw Error(where, "'{}' is not NAME=VALUE, with an integer, true, false, null or set", pair);
    const Kind number = name.ends_with("[]") ? Kind::kSize : Kind::kInteger;
    const std::size_t position = variable(name, is_boolean   ? Kind::kBoolean
                                                : is_pointer ? Kind::kPointer
                                                             : number);
    if (position == kMaxVariables) throw Error(where, "more than {} variables", kMaxVariables);
    values.resize(std::max(values.size(), position + 1), kUnknown);
    values[position] = *value;
  }
  return intern(values);
}

std::int64_t ValueTable::value(ValuationId valuation, std::size_t variable) const {
  const std::span<const std::int64_t> values = valuations_[index(valuation)];
  if (variable >= values.size() || values[variable] == kUnknown) return kUnknown;
  return variables_[variable].kind == Kind::kPointer ? std::int64_t{values[variable] != 0}
                                                     : values[variable];
}

}  // namespace heddle
