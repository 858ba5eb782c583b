#include "report/findings.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/ids.h"
#include "core/json.h"
#include "core/line_reader.h"
#include "core/output_file.h"
#include "core/text.h"

namespace heddle {

std::string to_diagnostic(const Finding& finding, bool fails) {
  std::string text =
      fmt::format("{}: {}: {} [{}]\n", finding.where.text(), fails ? "error" : "warning",
                  finding.message, kFindingKindNames[index(finding.kind)]);
  if (finding.note)
    text += fmt::format("{}: note: {}\n", finding.note->where.text(), finding.note->text);
  return text + spell_details(finding);
}

std::string spell_details(const Finding& finding) {
  std::string text;
  if (!finding.history.empty())
    text += fmt::format("  history:  {}\n", fmt::join(finding.history, " "));
  if (!finding.expected.empty() && finding.expected.front() != "<END>") {
    text += fmt::format("  expected: {}\n", listed_briefly(finding.expected, "or"));
  }
  if (!finding.rule.empty()) text += fmt::format("  rule:     {}\n", finding.rule);
  if (!finding.tests.empty())
    text += fmt::format("  tests:    {}\n", listed_briefly(finding.tests));
  if (finding.count > 1) text += fmt::format("  count:    {}\n", with_commas(finding.count));
  return text;
}

std::string to_json_line(const Finding& finding, std::optional<std::int64_t> id) {
  using Json = nlohmann::ordered_json;
  Json json{{"kind", kFindingKindNames[index(finding.kind)]},
            {"protocol", finding.protocol},
            {"event", finding.event},
            {"file", finding.where.file},
            {"line", finding.where.line},
            {"column", finding.where.column},
            {"function", finding.function},
            {"message", finding.message},
            {"history", finding.history},
            {"expected", finding.expected},
            {"rule", finding.rule},
            {"trace", finding.trace}};
  if (!finding.service.empty()) json["service"] = finding.service;
  if (!finding.tests.empty()) json["tests"] = finding.tests;
  if (finding.is_accepted) json["accepted"] = true;
  if (id) json["id"] = *id;
  if (const auto& note = finding.note) {
    json["note"] = {
        {"file", note->where.file}, {"line", note->where.line}, {"message", note->text}};
  }
  json["count"] = finding.count;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Finding parse_finding(std::string_view line, const Location& where) {
  using Json = nlohmann::json;
  try {
    const Json json = parse_json(line, where);
    const auto* const kind =
        std::ranges::find(kFindingKindNames, json.at("kind").get<std::string>());
    if (kind == kFindingKindNames.end())
      throw Error(where, "{} is no kind of finding", json["kind"].dump());
    Finding finding{static_cast<FindingKind>(kind - kFindingKindNames.begin()),
                    json.at("protocol"),
                    json.at("event"),
                    {json.at("file"), json.at("line"), json.at("column")},
                    json.at("function"),
                    json.at("message"),
                    std::nullopt,
                    json.at("history"),
                    json.at("expected"),
                    json.at("rule"),
                    json.at("count"),
                    json.at("trace"),
                    json.value("service", ""),
                    json.value("tests", std::vector<std::string>()),
                    json.value("accepted", false)};
    if (const auto note = json.find("note"); note != json.end())
      finding.note = {{note->at("file"), note->at("line")}, note->at("message")};
    return finding;
  } catch (const Json::exception& error) {
    throw Error(where, "this is not a line of findings.jsonl: {}", error.what());
  }
}

std::vector<Finding> read_findings(const std::string& path) {
  std::vector<Finding> findings;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    if (!trim(*line).empty()) findings.push_back(parse_finding(*line, reader.where()));
  }
  return findings;
}

void write_findings(std::span<const Finding> findings, const std::string& path) {
  OutputFile file(path);
  for (const Finding& finding : findings) file.write(to_json_line(finding));
  file.commit();
}

std::string summarize(const std::vector<Finding>& findings) {
  std::array<std::uint64_t, kFindingKindNames.size()> counts{};
  for (const Finding& finding : findings)
    counts[index(finding.kind)] += finding.is_accepted ? 0 : 1;
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] == 0) continue;
    const bool is_novel = kind == index(FindingKind::kNovel);
    parts.push_back(counted(counts[kind], is_novel ? "novel use" : kFindingKindNames[kind]));
  }
  if (const auto accepted = std::ranges::count_if(findings, &Finding::is_accepted); accepted > 0)
    parts.push_back(fmt::format("{} accepted", accepted));
  return parts.empty() ? "no findings" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace heddle
