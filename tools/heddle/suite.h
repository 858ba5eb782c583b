#pragma once

#include <filesystem>

#include "core/descriptor.h"
#include "engine/analysis.h"

namespace heddle::cli {

/// A folder to which many runs add, each under its test's name and perhaps at the same time.
/// Each has a part of its own in `tests/`, which running it again replaces.
class Suite {
 public:
  explicit Suite(std::filesystem::path folder);

  /// Waits while the parts are being joined. Returns the test's folder, emptied.
  std::filesystem::path begin(const std::string& test);

  /// Only then does the part count. Its traces and findings are there already.
  void commit(const std::string& test, bool is_misuse,
              std::span<const Observation> observations) const;

  /// Whether no other test is running. If so, none begins while this object lives.
  bool is_last();
  void wait_until_last();

  /// Writes each protocol's traces, and returns all that was seen.
  std::vector<Observation> join(FindingList& findings);

  /// The tests that made this call.
  std::vector<std::string> tests_at(const Finding& finding) const;

 private:
  std::filesystem::path folder_of(const std::string& test) const;

  std::filesystem::path folder_;
  Descriptor lock_;
  std::multimap<std::string, std::string> tests_by_call_;
};

}  // namespace heddle::cli
