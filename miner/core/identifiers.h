#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace heddle {

/// Turns any text into words of letters, digits and underscores, no two of them alike.
class Identifiers {
 public:
  enum Letters : std::uint8_t { kAscii, kUnicode };

  explicit Identifiers(Letters letters) : letters_(letters) {}
  std::string make(std::string_view prefix, std::string_view text);

 private:
  Letters letters_;
  absl::flat_hash_map<std::string, int> uses_;
  absl::flat_hash_set<std::string> taken_;
};

}  // namespace heddle
