#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace heddle {

using Micros = std::int64_t;

inline constexpr Micros kNoTime = std::numeric_limits<Micros>::min();

/// The time of each event of a trace, or empty.
using Times = std::span<const Micros>;

/// "40 ms", "1.5s" or "250 us".
std::optional<Micros> parse_duration(std::string_view text);

/// Exactly, in the largest of those units that needs no fraction.
std::string spell_duration(Micros duration, std::string_view separator = " ");

}  // namespace heddle
