#include "console.h"

#include "core/output_file.h"
#include "core/text.h"
#include "report/baseline.h"
#include "report/findings.h"
#include "report/sarif.h"

namespace heddle::cli {

void tell(std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("heddle: {}\n", message).c_str(), stderr);
}

Progress::Progress(std::string_view stage)
    : stage_(stage), ticker_([this](const std::stop_token& stop) {
        constexpr std::chrono::seconds kInterval{2};
        std::unique_lock lock(mutex_);
        for (auto elapsed = kInterval;; elapsed += kInterval) {
          if (wake_.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) return;
          tell(fmt::format("{} ({} s)", stage_, elapsed.count()));
        }
      }) {}

void Progress::set(std::string_view stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
}

MiningOptions Progress::follow(MiningOptions options) {
  options.progress = [this](std::string_view stage) { set(stage); };
  options.note = tell;
  return options;
}

void apply_baseline(FindingList& findings, const ReportArguments& arguments) {
  if (arguments.baseline.empty()) return;
  const Baseline baseline(arguments.baseline);
  findings.accept_if([&](const Finding& finding) { return baseline.has(finding); });
}

int report_findings(const FindingList& findings, const ReportArguments& arguments,
                    std::FILE* stream) {
  const auto fails = [&](const Finding& finding) {
    return !finding.is_accepted &&
           std::ranges::count(arguments.fail_on, kFindingKindNames[index(finding.kind)]) > 0;
  };
  if (!arguments.findings_file.empty()) write_findings(findings.all(), arguments.findings_file);
  if (!arguments.sarif_file.empty())
    write_file(arguments.sarif_file, to_sarif(findings.all(), fails));
  for (const Finding& finding : findings.all()) {
    if (arguments.json || !finding.is_accepted)
      fmt::print(stream, "{}",
                 arguments.json ? to_json_line(finding) : to_diagnostic(finding, fails(finding)));
  }
  return std::ranges::any_of(findings.all(), fails) ? kFails : kConforms;
}

}  // namespace heddle::cli
