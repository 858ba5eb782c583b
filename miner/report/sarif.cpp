#include "report/sarif.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/ids.h"
#include "report/baseline.h"
#include "report/findings.h"

namespace heddle {
namespace {

using Json = nlohmann::ordered_json;

std::string uri_of(const std::string& file) {
  namespace fs = std::filesystem;
  const fs::path whole = fs::absolute(file.empty() ? "." : file).lexically_normal();
  const fs::path near = whole.lexically_relative(fs::current_path());
  const bool is_below = !near.empty() && *near.begin() != "..";
  std::string uri = is_below ? "" : "file://";
  for (const char c : (is_below ? near : whole).string()) {
    const auto byte = static_cast<unsigned char>(c);
    uri += absl::ascii_isalnum(byte) || std::string_view("/._-").find(c) != std::string_view::npos
               ? std::string(1, c)
               : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json location_of(const Location& where) {
  Json place{{"artifactLocation", {{"uri", uri_of(where.file)}}}};
  if (where.line > 0) place["region"]["startLine"] = where.line;
  if (where.line > 0 && where.column > 0) place["region"]["startColumn"] = where.column;
  return {{"physicalLocation", std::move(place)}};
}

/// Square brackets would make a link.
Json message_of(const std::string& text) {
  return {{"text", absl::StrReplaceAll(text, {{"[", "\\["}, {"]", "\\]"}})}};
}

}  // namespace

std::string to_sarif(std::span<const Finding> findings,
                     const std::function<bool(const Finding&)>& fails) {
  constexpr std::array kMeanings{
      "A call that the protocol forbids", "An object that was left unfinished",
      "A use that has not been seen before", "A use against the habit of nearly all others"};
  Json rules = Json::array();
  for (std::size_t kind = 0; kind < kMeanings.size(); ++kind)
    rules.push_back(
        {{"id", kFindingKindNames[kind]}, {"shortDescription", {{"text", kMeanings[kind]}}}});
  Json results = Json::array();
  for (const Finding& finding : findings) {
    Json result{{"ruleId", kFindingKindNames[index(finding.kind)]},
                {"level", fails(finding) ? "error" : "warning"},
                {"message", message_of(finding.message + '\n' + spell_details(finding))},
                {"locations", Json::array({location_of(finding.where)})},
                {"partialFingerprints",
                 {{"heddle/v1", fmt::format("{}", fmt::join(Baseline::key_of(finding), " "))}}},
                {"occurrenceCount", finding.count}};
    if (finding.note) {
      result["relatedLocations"].push_back(location_of(finding.note->where));
      result["relatedLocations"][0]["message"] = message_of(finding.note->text);
    }
    if (finding.is_accepted) result["suppressions"].push_back({{"kind", "external"}});
    results.push_back(std::move(result));
  }
  const Json run{{"tool", {{"driver", {{"name", "Heddle"}, {"rules", std::move(rules)}}}}},
                 {"results", std::move(results)}};
  return Json{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", Json::array({run})}}
             .dump(1, ' ', false, Json::error_handler_t::replace) +
         '\n';
}

}  // namespace heddle
