#include "console.h"
#include "core/text.h"
#include "model/model_file.h"
#include "monitor/trace_checker.h"
#include "report/findings.h"
#include "traces/trace_file.h"

namespace heddle::cli {

int check(const CheckArguments& arguments) {
  TraceChecker checker(read_model(arguments.model));
  Progress progress("checking traces");
  std::uint64_t traces = 0;
  for (const std::string& path : arguments.traces) {
    read_traces(path, checker.alphabet(), [&](TraceView trace, const Location& where) {
      ++traces;
      checker.check(trace, where);
    });
  }
  const FindingList findings = checker.findings();
  const int status = report_findings(findings, arguments.report, stdout);
  tell(fmt::format("{}: {}", counted(traces, "trace"), summarize(findings.all())));
  return status;
}

}  // namespace heddle::cli
