#pragma once

#include <absl/strings/string_view.h>

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace heddle {

/// Debian's Abseil has a string_view of its own.
inline absl::string_view to_absl(std::string_view text) { return {text.data(), text.size()}; }

/// Spaces, tabs and every other control character.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view trim(std::string_view text);

/// Removes the first word from `text` and returns it; empty when none is left.
inline std::string_view take_word(std::string_view& text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  while (at != end && is_blank(*at)) ++at;
  const char* const begin = at;
  while (at != end && !is_blank(*at)) ++at;
  text = {at, end};
  return {begin, at};
}

std::vector<std::string_view> split_words(std::string_view text);

/// Where a spreadsheet's cell separator stands in `word`. Inside brackets it is part of a name,
/// as in `map<K,V>::at` and `seek(SET,0)`.
std::size_t find_separator(std::string_view word);

bool equals_ignoring_case(std::string_view a, std::string_view b);

void require_utf8(std::string_view text, const Location& where);

/// Whether `name` names a visible file in a given folder and nothing else.
bool is_plain_file_name(std::string_view name);

/// Throws if `line` is `prefix` and then a format's version that is later than `newest`.
void require_version(std::string_view line, std::string_view prefix, int newest,
                     const Location& where);

/// The number that the whole of `text` spells.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

/// "4,212".
std::string with_commas(std::uint64_t number);

/// "1 trace", "4,212 traces".
std::string counted(std::uint64_t number, std::string_view noun);

/// "a", "a or b", "a, b or c".
std::string listed(std::span<const std::string> items, std::string_view conjunction = "or");
/// As `listed`, but a long list ends in "and 12 more".
std::string listed_briefly(std::vector<std::string> items, std::string_view conjunction = "and");

}  // namespace heddle
