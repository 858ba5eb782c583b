#pragma once

#include <array>
#include <set>

#include "monitor/finding.h"

namespace heddle {

/// Findings that are known, and fail nothing. They are known by protocol, event and function, so
/// lines may move. In a trace file, which has no functions, the event before takes that place.
class Baseline {
 public:
  using Key = std::array<std::string, 3>;

  static constexpr std::string_view kHeader = "# heddle baseline 1\n";

  static Key key_of(const Finding& finding);

  Baseline() = default;
  explicit Baseline(const std::string& path);

  /// Returns the line to append to its file; nothing if it has the finding already.
  std::string add(const Finding& finding);
  bool has(const Finding& finding) const { return keys_.contains(key_of(finding)); }

 private:
  std::set<Key> keys_;
};

}  // namespace heddle
