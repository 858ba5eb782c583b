#include "console.h"
#include "core/text.h"
#include "model/model_file.h"
#include "monitor/trace_checker.h"
#include "report/findings.h"

namespace heddle::cli {

int check(const CheckArguments& arguments) {
  TraceChecker checker(read_model(arguments.model));
  Progress progress("checking traces");
  std::uint64_t traces = 0;
  ReadOptions reading = arguments.reading;
  if (reading.protocol.empty()) reading.protocol = checker.monitor().model().protocol;
  read_traces(arguments.traces, reading,
              {checker.alphabet(), nullptr,
               [&](const ReadTrace& trace) {
                 ++traces;
                 checker.check(trace);
               },
               [&](std::string_view call, std::string_view hash, const Location&) {
                 checker.monitor().skip_if_changed(call, hash);
               }});
  if (!checker.monitor().changed_calls().empty())
    tell(warn_of_changes(checker.monitor().changed_calls()));
  FindingList findings = checker.findings();
  apply_baseline(findings, arguments.report);
  const int status = report_findings(findings, arguments.report, stdout);
  tell(fmt::format("{}: {}", counted(traces, "trace"), summarize(findings.all())));
  return status;
}

}  // namespace heddle::cli
