#include "learn/mine.h"

#include "console.h"
#include "core/text.h"
#include "model/model_file.h"
#include "monitor/explain.h"
#include "report/export.h"
#include "trace_input.h"

namespace heddle::cli {
namespace {

FindingList explain_deviations(const Mined& mined, const TraceInput& input) {
  FindingList findings;
  Monitor monitor(mined.model);
  const std::vector<EventId> mapping = monitor.alphabet().adopt(input.corpus().alphabet);
  for (const Deviation& deviation : mined.deviations) {
    Finding finding = explain_deviation(
        monitor, translate(input.corpus()[deviation.trace], mapping), deviation.position,
        [&](std::size_t) { return Origin{input.where(deviation.trace)}; });
    finding.count = input.corpus().objects(deviation.trace);
    findings.add(std::move(finding));
  }
  return findings;
}

}  // namespace

int mine(const MineArguments& arguments) {
  for (const std::string& path : arguments.outputs) check_model_path(path);
  Progress progress("reading traces");
  const TraceInput input(arguments.traces);
  Mined mined = heddle::mine(input.corpus(), progress.follow(arguments.mining));
  const std::string& first = arguments.traces.front();
  mined.model.protocol = !arguments.protocol.empty() ? arguments.protocol
                         : first == "-"              ? "object"
                                                     : stem_of(first);
  progress.set("writing the model");
  write_model(mined.model, arguments.outputs);

  const int status = report_findings(explain_deviations(mined, input), arguments.report, stdout);
  tell(fmt::format("{}: {} from {} ({} distinct)", mined.model.protocol, describe_size(mined.model),
                   counted(input.corpus().object_count(), "trace"),
                   with_commas(input.corpus().size())));
  return status;
}

}  // namespace heddle::cli
