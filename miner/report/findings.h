#pragma once

#include <span>

#include "monitor/finding.h"

namespace heddle {

/// As a compiler's diagnostic: an error if the finding fails the run, and otherwise a warning.
std::string to_diagnostic(const Finding& finding, bool fails);

/// Its history, rule and the like, an indented line each.
std::string spell_details(const Finding& finding);

/// One line of `findings.jsonl`, with its line end. The count comes last.
std::string to_json_line(const Finding& finding, std::optional<std::int64_t> id = {});
Finding parse_finding(std::string_view line, const Location& where);

std::vector<Finding> read_findings(const std::string& path);
void write_findings(std::span<const Finding> findings, const std::string& path);

/// "1 violation, 2 novel", or "no findings".
std::string summarize(const std::vector<Finding>& findings);

}  // namespace heddle
