#include "core/identifiers.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace heddle {

std::string Identifiers::make(std::string_view prefix, std::string_view text) {
  std::string word(prefix);
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte) || (byte >= 0x80 && letters_ == kUnicode)) {
      word += c;
    } else if (!word.ends_with('_')) {
      word += '_';
    }
  }
  if (word.ends_with('_')) word.pop_back();
  std::string name = word;
  while (!taken_.insert(name).second) name = fmt::format("{}_{}", word, 2 + uses_[word]++);
  return name;
}

}  // namespace heddle
