#include "console.h"

#include "core/output_file.h"
#include "core/text.h"
#include "report/findings.h"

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

int report_findings(const FindingList& findings, const ReportArguments& arguments,
                    std::FILE* stream) {
  if (!arguments.findings_file.empty()) {
    OutputFile file(arguments.findings_file);
    for (const Finding& finding : findings.all()) file.write(to_json_line(finding));
    file.commit();
  }
  bool any_fails = false;
  for (const Finding& finding : findings.all()) {
    const bool fails =
        std::ranges::count(arguments.fail_on, kFindingKindNames[index(finding.kind)]) > 0;
    any_fails = any_fails || fails;
    fmt::print(stream, "{}",
               arguments.json ? to_json_line(finding) : to_diagnostic(finding, fails));
  }
  return any_fails ? kFails : kConforms;
}

}  // namespace heddle::cli
