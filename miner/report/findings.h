#pragma once

#include "monitor/finding.h"

namespace heddle {

/// As a compiler's diagnostic: an error if the finding fails the run, and otherwise a warning.
std::string to_diagnostic(const Finding& finding, bool fails);

/// One line of `findings.jsonl`, with its line end. The count comes last.
std::string to_json_line(const Finding& finding, std::optional<std::int64_t> id = {});
Finding parse_finding(std::string_view line, const Location& where);

/// "1 violation, 2 novel", or "no findings".
std::string summarize(const std::vector<Finding>& findings);

}  // namespace heddle
