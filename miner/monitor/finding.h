#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"

namespace heddle {

enum class FindingKind : std::uint8_t {
  kViolation,  ///< A call that the protocol forbids.
  kLeak,       ///< An object that ended without being destroyed.
  kNovel,      ///< Something unseen that may well be allowed.
  kDeviant,    ///< What a few objects did against the habit of nearly all.
};
inline constexpr std::array<std::string_view, 4> kFindingKindNames{"violation", "leak", "novel",
                                                                   "deviant"};

struct Finding {
  struct Note {
    Location where;
    std::string text;
  };

  FindingKind kind;
  std::string protocol;
  std::string event;  ///< "<END>" where the object ended too soon.
  Location where;
  std::string function;  ///< The one that made the call, where known.
  std::string message;
  std::optional<Note> note;
  std::vector<std::string> history;  ///< What came before; a long one loses its middle.
  std::vector<std::string> expected;
  std::string rule;
  std::uint64_t count = 1;
  /// As much of the trace as shows the fault, with "..." for the rest.
  std::vector<std::string> trace;
  std::string service;             ///< Under a daemon.
  std::vector<std::string> tests;  ///< In which it occurred, sorted.
  bool is_accepted = false;        ///< By a baseline, or as a test's deliberate misuse.

  /// Equal for the findings that are one fault in the source.
  std::string key() const;
};

/// Findings in order of appearance. One fault in the source is one finding, with a count.
class FindingList {
 public:
  /// Returns it with the counts so far.
  const Finding& add(Finding finding);
  bool has(const Finding& finding) const { return positions_.contains(finding.key()); }
  const std::vector<Finding>& all() const { return findings_; }

  template <class Test>
  void accept_if(Test test) {
    for (Finding& finding : findings_) finding.is_accepted = finding.is_accepted || test(finding);
  }

 private:
  std::vector<Finding> findings_;
  absl::flat_hash_map<std::string, std::size_t> positions_;
};

}  // namespace heddle
