#include "report/findings.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/ids.h"
#include "core/text.h"

namespace heddle {

std::string to_diagnostic(const Finding& finding, bool fails) {
  std::string text =
      fmt::format("{}: {}: {} [{}]\n", finding.where.text(), fails ? "error" : "warning",
                  finding.message, kFindingKindNames[index(finding.kind)]);
  if (finding.note)
    text += fmt::format("{}: note: {}\n", finding.note->where.text(), finding.note->text);
  if (!finding.history.empty())
    text += fmt::format("  history:  {}\n", fmt::join(finding.history, " "));
  if (!finding.expected.empty() && finding.expected.front() != "<END>") {
    text += fmt::format("  expected: {}\n", listed_briefly(finding.expected, "or"));
  }
  if (!finding.rule.empty()) text += fmt::format("  rule:     {}\n", finding.rule);
  if (finding.count > 1) text += fmt::format("  count:    {}\n", with_commas(finding.count));
  return text;
}

std::string to_json_line(const Finding& finding) {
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
            {"count", finding.count}};
  if (const auto& note = finding.note) {
    json["note"] = {
        {"file", note->where.file}, {"line", note->where.line}, {"message", note->text}};
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string summarize(const std::vector<Finding>& findings) {
  std::array<std::uint64_t, kFindingKindNames.size()> counts{};
  for (const Finding& finding : findings) ++counts[index(finding.kind)];
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] == 0) continue;
    const bool is_novel = kind == index(FindingKind::kNovel);
    parts.push_back(counted(counts[kind], is_novel ? "novel use" : kFindingKindNames[kind]));
  }
  return parts.empty() ? "no findings" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace heddle
