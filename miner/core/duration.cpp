#include "core/duration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"

namespace heddle {
namespace {

constexpr std::array<std::pair<std::string_view, Micros>, 4> kUnits{
    {{"s", 1'000'000}, {"ms", 1000}, {"us", 1}, {"µs", 1}}};

}  // namespace

std::optional<Micros> parse_duration(std::string_view text) {
  constexpr double kLongest = 1e18;
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number<double>(text.substr(0, digits));
  for (const auto& [name, micros] : kUnits) {
    if (number && *number * static_cast<double>(micros) < kLongest &&
        equals_ignoring_case(trim(text.substr(digits)), name))
      return std::llround(*number * static_cast<double>(micros));
  }
  return std::nullopt;
}

std::string spell_duration(Micros duration, std::string_view separator) {
  const auto& [name, micros] =
      *std::ranges::find_if(kUnits, [&](const auto& unit) { return duration % unit.second == 0; });
  return fmt::format("{}{}{}", duration / micros, separator, name);
}

}  // namespace heddle
