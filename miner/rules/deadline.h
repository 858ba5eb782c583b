#pragma once

#include <vector>

#include "core/duration.h"
#include "core/error.h"

namespace heddle {

/// "After one of `after`, one of `until` within so long." A name stands for all its labels and
/// outcomes. While it runs, a further `after` does not start it again.
struct Deadline {
  static constexpr std::size_t kMost = 32;

  std::vector<std::string> after;
  std::vector<std::string> until;
  Micros within = 0;
  // If it was mined.
  std::uint64_t cases = 0;
  Micros longest = 0;

  bool starts_at(std::string_view event) const;
  bool is_met_by(std::string_view event) const;
  bool operator==(const Deadline&) const = default;
};

/// "after reqLine, setLine or abort within 40 ms".
std::string to_sentence(const Deadline& deadline);

/// "took at most 12 ms in 4,212 cases", or nothing for one that was written.
std::string spell_support(const Deadline& deadline);

/// Nothing unless the words end in "within" and a time.
std::optional<Deadline> parse_deadline(std::span<const std::string_view> words,
                                       const Location& where);

}  // namespace heddle
