#include "report/baseline.h"

#include <fmt/format.h>

#include "core/alphabet.h"
#include "core/line_reader.h"
#include "core/text.h"

namespace heddle {
namespace {

constexpr int kVersion = 1;
constexpr std::string_view kVersionPrefix = "# heddle baseline ";

std::string one_line(std::string_view text) {
  return fmt::format("{}", fmt::join(split_words(text), " "));
}

}  // namespace

Baseline::Key Baseline::key_of(const Finding& finding) {
  const std::string place =
      !finding.function.empty()
          ? "in " + one_line(finding.function)
          : "after " + (finding.history.empty() ? std::string(kStartName) : finding.history.back());
  return {fmt::format("{}", fmt::join(split_words(finding.protocol), "_")), finding.event, place};
}

Baseline::Baseline(const std::string& path) {
  LineReader reader(path);
  while (auto line = reader.next()) {
    require_version(*line, kVersionPrefix, kVersion, reader.where());
    const std::string_view protocol = take_word(*line);
    if (protocol.empty() || protocol.starts_with('#')) continue;
    const std::string_view event = take_word(*line);
    const std::string place = one_line(*line);
    if (!place.starts_with("in ") && !place.starts_with("after "))
      throw Error(reader.where(),
                  "expected \"PROTOCOL EVENT in FUNCTION\", or \"PROTOCOL EVENT after EVENT\"");
    keys_.insert({std::string(protocol), std::string(event), place});
  }
}

std::string Baseline::add(const Finding& finding) {
  const auto [key, is_new] = keys_.insert(key_of(finding));
  return is_new ? fmt::format("{}\n", fmt::join(*key, " ")) : "";
}

}  // namespace heddle
