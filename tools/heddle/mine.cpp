#include "learn/mine.h"

#include "console.h"
#include "core/text.h"
#include "learn/base.h"
#include "model/model_file.h"
#include "monitor/explain.h"
#include "monitor/trace_checker.h"
#include "report/export.h"
#include "trace_input.h"

namespace heddle::cli {
namespace {

FindingList check_rules(const Spec& base, const std::string& protocol, const TraceInput& input) {
  Model rules = rules_of(base);
  rules.protocol = protocol;
  TraceChecker checker(std::move(rules));
  const Corpus& corpus = input.corpus();
  const std::vector<EventId> mapping = checker.alphabet().adopt(corpus.alphabet);
  for (const TraceId trace : corpus.traces()) {
    checker.check(translate(corpus[trace], mapping), input.where(trace), corpus.objects(trace));
  }
  return checker.findings();
}

void explain_deviations(const Mined& mined, const TraceInput& input, FindingList& findings) {
  Monitor monitor(mined.model);
  const std::vector<EventId> mapping = monitor.alphabet().adopt(input.corpus().alphabet);
  for (const Deviation& deviation : mined.deviations) {
    Finding finding = explain_deviation(
        monitor, translate(input.corpus()[deviation.trace], mapping), deviation.position,
        [&](std::size_t) { return Origin{input.where(deviation.trace)}; });
    finding.count = input.corpus().objects(deviation.trace);
    findings.add(std::move(finding));
  }
}

}  // namespace

int mine(const MineArguments& arguments) {
  for (const std::string& path : arguments.outputs) check_model_path(path);
  if (!arguments.base.empty() && format_of(arguments.base) != ".spec") {
    throw Error(Location{arguments.base}, "the base must be a .spec; 'heddle export' writes one");
  }
  const auto base = arguments.base.empty() ? std::nullopt : std::optional(read_spec(arguments.base));
  Progress progress("reading traces");
  const TraceInput input(arguments.traces);
  const MiningOptions options = progress.follow(arguments.mining);
  Mined mined = base ? mine_on(*base, input.corpus(), options) : heddle::mine(input.corpus(), options);
  std::string& protocol = mined.model.protocol;
  if (!arguments.protocol.empty()) protocol = arguments.protocol;
  if (protocol.empty()) protocol = arguments.traces[0] == "-" ? "object" : stem_of(arguments.traces[0]);
  progress.set("writing the model");
  write_model(mined.model, arguments.outputs);

  FindingList findings = base ? check_rules(*base, protocol, input) : FindingList();
  explain_deviations(mined, input, findings);
  const int status = report_findings(findings, arguments.report, stdout);
  tell(fmt::format("{}: {} from {} ({} distinct)", mined.model.protocol, describe_size(mined.model),
                   counted(input.corpus().object_count(), "trace"),
                   with_commas(input.corpus().size())));
  return status;
}

}  // namespace heddle::cli
