#include "learn/mine.h"

#include <filesystem>

#include "console.h"
#include "core/file_names.h"
#include "core/text.h"
#include "learn/amend.h"
#include "learn/base.h"
#include "learn/deadlines.h"
#include "model/model_file.h"
#include "monitor/explain.h"
#include "monitor/trace_checker.h"
#include "report/baseline.h"
#include "report/export.h"
#include "traces/folders.h"
#include "traces/read.h"

namespace heddle::cli {
namespace {

/// More events than this take memory, and change no state.
constexpr std::size_t kMostEvents = 12'000'000;

std::optional<Spec> read_base(const std::string& path) {
  if (path.empty()) return std::nullopt;
  if (format_of(path) != ".spec")
    throw Error(Location{path}, "the base must be a .spec; 'heddle export' writes one");
  return read_spec(path);
}

FindingList check_rules(const Spec& base, const std::string& protocol, const TraceInput& input) {
  Model rules = rules_of(base);
  rules.protocol = protocol;
  TraceChecker checker(std::move(rules));
  const Corpus& corpus = input.corpus;
  const std::vector<EventId> mapping = checker.alphabet().adopt(corpus.alphabet);
  for (const TraceId trace : corpus.traces()) {
    checker.check({translate(corpus[trace], mapping), {}, input.where(trace)},
                  corpus.objects(trace));
  }
  return checker.findings();
}

void explain_deviations(const Mined& mined, const TraceInput& input, FindingList& findings) {
  Monitor monitor(mined.model);
  const std::vector<EventId> mapping = monitor.alphabet().adopt(input.corpus.alphabet);
  for (const Deviation& deviation : mined.deviations) {
    Finding finding = explain_deviation(
        monitor, translate(input.corpus[deviation.trace], mapping), deviation.position,
        [&](std::size_t) { return Origin{input.where(deviation.trace)}; });
    finding.count = input.corpus.objects(deviation.trace);
    findings.add(std::move(finding));
  }
}

/// What a sample lacks is rare. It is learned, unless the model is sure that it is barred.
void add_the_rest(Mined& mined, const MineArguments& arguments, FindingList& findings) {
  TraceChecker deviants(mined.model);
  std::optional<Monitor> amended(mined.model);
  const auto take = [&](const ReadTrace& trace) {
    const std::vector<Fault> faults = deviants.monitor().judge(trace.events);
    if (faults.empty()) return;
    if (arguments.mining.miner == "auto" && faults[0].kind != FindingKind::kNovel)
      return deviants.check({trace.events, {}, trace.where});
    if (amended->judge(translate(trace.events, amended->alphabet().adopt(deviants.alphabet())))
            .empty())
      return;
    amended.emplace(amend(amended->model(), deviants.alphabet().names(trace.events)));
  };
  ReadOptions reading = arguments.reading;
  reading.note = [](std::string_view) {};
  Words paths = arguments.traces;
  std::erase_if(paths, is_model_file);
  read_traces(paths, reading, {deviants.alphabet(), nullptr, take});
  mined.model = amended->model();
  mined.deviations.clear();
  const FindingList found = deviants.findings();
  for (Finding finding : found.all()) {
    finding.kind = FindingKind::kDeviant;
    findings.add(std::move(finding));
  }
}

/// A folder that `run` wrote has one protocol's file; any other gives its own name.
std::string name_for(const std::string& path) {
  if (std::filesystem::exists(path + "/report.html"))
    return stem_of(expand_folders({&path, 1}, {})[0]);
  return stem_of(std::filesystem::is_directory(path) ? std::filesystem::canonical(path).string()
                                                     : path);
}

}  // namespace

int mine(const MineArguments& arguments) {
  if (arguments.outputs.empty()) throw Error("say with -o where to write the model");
  if (!arguments.report.baseline.empty()) Baseline{arguments.report.baseline};
  for (const std::string& path : arguments.outputs) check_model_path(path);
  const std::optional<Spec> base = read_base(arguments.base);
  Progress progress("reading traces");
  MiningOptions options = progress.follow(arguments.mining);
  Words traces;
  for (const std::string& path : arguments.traces) {
    if (!is_model_file(path)) {
      traces.push_back(path);
    } else if (options.miner == "specforge") {
      options.forge.models.push_back(read_model(path));
    } else {
      throw Error(Location{path}, "this is a model, and only --miner specforge takes those");
    }
  }
  if (base && traces.empty()) throw Error("--base needs traces to add to it");
  const TraceInput input(traces, arguments.reading, base ? SIZE_MAX : kMostEvents);
  Mined mined = base             ? mine_on(*base, input.corpus, options)
                : traces.empty() ? Mined{forge_models(options.forge)}
                                 : heddle::mine(input.corpus, options);
  mined.model.hashes = input.hashes;
  if (!base)
    mined.model.deadlines = mine_deadlines(input.timed, input.corpus.alphabet, mined.model);
  std::string& protocol = mined.model.protocol;
  if (!arguments.reading.protocol.empty()) protocol = arguments.reading.protocol;
  if (protocol.empty()) protocol = arguments.reading.class_name;
  if (protocol.empty())
    protocol = arguments.traces[0] == "-" ? "object" : name_for(arguments.traces[0]);
  FindingList findings = base ? check_rules(*base, protocol, input) : FindingList();
  if (input.is_sample()) {
    progress.set("adding the traces outside the sample");
    add_the_rest(mined, arguments, findings);
  }
  explain_deviations(mined, input, findings);
  progress.set("writing the model");
  write_model(mined.model, arguments.outputs);

  apply_baseline(findings, arguments.report);
  const int status = report_findings(findings, arguments.report, stdout);
  const std::string source =
      traces.empty() ? counted(options.forge.models.size(), "model")
                     : fmt::format("{} ({} distinct{})", counted(input.object_count, "trace"),
                                   with_commas(input.corpus.size()),
                                   input.is_sample() ? " in the sample" : "");
  tell(fmt::format("{}: {} from {}", protocol, describe_size(mined.model), source));
  return status;
}

}  // namespace heddle::cli
