#include "core/text.h"

#include <absl/strings/match.h>

#include <nlohmann/json.hpp>

namespace heddle {

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) words.push_back(word);
  return words;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(to_absl(a), to_absl(b));
}

void require_utf8(std::string_view text, const Location& where) {
  // What JSON can hold is exactly what a model file can hold.
  try {
    std::ignore = nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    throw Error(where, "this is not UTF-8 text; save the file as UTF-8");
  }
}

bool is_plain_file_name(std::string_view name) {
  return !name.empty() && name.size() <= 128 && name.front() != '.' &&
         std::none_of(name.begin(), name.end(), [](char c) { return c == '/' || is_blank(c); });
}

void require_version(std::string_view line, std::string_view prefix, int newest,
                     const Location& where) {
  if (!line.starts_with(prefix)) return;
  const auto version = parse_number<int>(trim(line.substr(prefix.size())));
  if (version && *version > newest) {
    throw Error(where, "a newer Heddle wrote this file, in format {}", *version);
  }
}

std::string with_commas(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += items[i];
  }
  return text;
}

std::string listed_briefly(std::vector<std::string> items, std::string_view conjunction) {
  constexpr std::size_t kMost = 12;
  if (items.size() > kMost + 1) {
    items[kMost] = fmt::format("{} more", items.size() - kMost);
    items.resize(kMost + 1);
  }
  return listed(items, conjunction);
}

std::size_t find_separator(std::string_view word) {
  int depth = 0;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char c = word[i];
    if (c == '(' || c == '<' || c == '[' || c == '{') ++depth;
    if ((c == ')' || c == '>' || c == ']' || c == '}') && depth > 0) --depth;
    if ((c == ',' || c == ';') && depth == 0 && !word.substr(0, i).ends_with("operator")) return i;
  }
  return std::string_view::npos;
}

}  // namespace heddle
