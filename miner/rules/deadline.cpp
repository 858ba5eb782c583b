#include "rules/deadline.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/alphabet.h"
#include "core/text.h"

namespace heddle {
namespace {

bool names(const std::vector<std::string>& list, std::string_view event) {
  return std::ranges::any_of(list,
                             [&](const std::string& name) { return stands_for(name, event); });
}

/// Takes "a or b or c" from the front of `words`.
std::vector<std::string> take_list(std::span<const std::string_view>& words) {
  std::vector<std::string> list;
  for (bool goes_on = true; goes_on && !words.empty();) {
    list.emplace_back(words[0]);
    goes_on = words.size() > 2 && equals_ignoring_case(words[1], "or");
    words = words.subspan(goes_on ? 2 : 1);
  }
  return list;
}

}  // namespace

bool Deadline::starts_at(std::string_view event) const { return names(after, event); }

bool Deadline::is_met_by(std::string_view event) const { return names(until, event); }

std::string to_sentence(const Deadline& deadline) {
  return fmt::format("after {}, {} within {}", fmt::join(deadline.after, " or "),
                     fmt::join(deadline.until, " or "), spell_duration(deadline.within));
}

std::string spell_support(const Deadline& deadline) {
  return deadline.cases == 0
             ? ""
             : fmt::format("took at most {} in {}", spell_duration(deadline.longest),
                           counted(deadline.cases, "case"));
}

std::optional<Deadline> parse_deadline(std::span<const std::string_view> words,
                                       const Location& where) {
  if (words.size() < 4 || !equals_ignoring_case(words[0], "after")) return std::nullopt;
  const std::size_t last =
      words.size() - (equals_ignoring_case(words[words.size() - 2], "within") ? 2 : 3);
  if (!equals_ignoring_case(words[last], "within") ||
      words[last + 1].find_first_of("0123456789") > 1)
    return std::nullopt;
  const std::string time = fmt::format("{}", fmt::join(words.subspan(last + 1), " "));
  const std::optional<Micros> within = parse_duration(time);
  if (!within)
    throw Error(where, "'{}' is not a time, as 40 ms is; the units are us, ms and s", time);

  words = words.subspan(1, last - 1);
  Deadline deadline{.after = take_list(words), .until = take_list(words), .within = *within};
  if (!words.empty() || deadline.until.empty())
    throw Error(where, "a deadline reads \"after A or B, C or D within 40 ms\"");
  if (deadline.after.back().ends_with(',')) deadline.after.back().pop_back();
  return deadline;
}

}  // namespace heddle
