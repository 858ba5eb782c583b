#include <map>

#include "console.h"
#include "core/output_file.h"
#include "core/text.h"
#include "engine/analysis.h"
#include "engine/board_run.h"
#include "engine/judge.h"
#include "engine/supervisor.h"
#include "model/model_file.h"
#include "report/baseline.h"
#include "report/findings.h"
#include "results.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

Error no_events(const Catalog& catalog, const RunResult& result) {
  if (result.processes == 0) {
    return Error("no events: no instrumented program ran; build it with $(heddle flags --api API)");
  }
  Words unmatched;
  for (const ProtocolId protocol : catalog.protocols()) {
    if (!catalog[protocol].matched.empty()) {
      return Error("no events: the program has described calls, but made none on an object");
    }
    unmatched.push_back(list_unmatched(catalog[protocol].described, catalog[protocol].matched));
  }
  return Error("no events: the program calls none of {}; is one a macro, or misspelt?",
               listed(unmatched));
}

void report_losses(const RunResult& result, const Recording& recording) {
  for (const std::string& trouble : recording.troubles) tell("error: " + trouble);
  if (recording.lost_events > 0) {
    tell(fmt::format("warning: lost {}; no object is judged across a loss",
                     counted(recording.lost_events, "event")));
  }
  if (result.left_processes_running) {
    tell("warning: the command left processes running; what they start from now on is not traced");
  }
}

/// A model that fits no protocol checks nothing, which must not pass for success.
std::map<ProtocolId, std::vector<Model>> assign_models(std::vector<Model> models,
                                                       const Words& paths, const Catalog& catalog,
                                                       const Recording& recording) {
  std::map<ProtocolId, std::vector<Model>> assigned;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const auto protocol = protocol_of(models[i], catalog);
    if (protocol && recording.of(*protocol) != nullptr) {
      assigned[*protocol].push_back(std::move(models[i]));
    } else {
      tell(fmt::format("warning: {} checked nothing: no object of '{}' was seen", paths[i],
                       models[i].protocol));
    }
  }
  return assigned;
}

FindingList of_test(const FindingList& findings, const RunArguments& arguments) {
  FindingList marked;
  for (Finding finding : findings.all()) {
    finding.tests = {arguments.test};
    finding.is_accepted = arguments.is_misuse;
    marked.add(std::move(finding));
  }
  return marked;
}

}  // namespace

int run(const RunArguments& arguments) {
  if (arguments.command.empty() && arguments.board.path.empty())
    throw Error("give a command after --, or a board's --firmware and --serial");
  std::vector<Model> models;
  for (const std::string& path : arguments.models) models.push_back(read_model(path));
  if (!arguments.report.baseline.empty()) Baseline{arguments.report.baseline};
  fs::path folder = arguments.folder;
  const bool is_test = !arguments.test.empty();
  make_folder(is_test ? folder / "tests" : folder);
  std::optional<Suite> suite;
  if (is_test) folder = suite.emplace(folder).begin(arguments.test);

  const auto sink = std::make_shared<Recording>();
  const RunResult result = arguments.board.firmware.empty()
                               ? supervise(arguments.command, sink, tell)
                               : listen_to_board(arguments.board, arguments.command, sink, tell);
  const Recording& recording = *sink;
  const Catalog& catalog = recording.catalog;
  report_losses(result, recording);
  auto enforced = assign_models(std::move(models), arguments.models, catalog, recording);
  const bool checked_nothing = enforced.empty() && !arguments.models.empty();
  Progress progress("writing traces");
  FindingList findings;
  Results results(folder, arguments.models);
  std::vector<Observation> observations;
  for (const ProtocolId protocol : catalog.protocols()) {
    if (recording.of(protocol) == nullptr) continue;
    write_traces(recording, protocol, folder / (catalog[protocol].name + ".traces"));
    const MiningOptions options = progress.follow(arguments.mining);
    const Observation& seen = observations.emplace_back(
        observe(recording, protocol, enforced[protocol], options, findings));
    find_uses_after_destroy(
        recording, protocol,
        is_test ? seen.checked.value_or(Model()) : results.add(seen, options, findings), findings);
  }
  const bool saw_events = !observations.empty();
  if (is_test) findings = of_test(findings, arguments);
  apply_baseline(findings, arguments.report);
  if (!is_test) results.write_page(findings);
  write_findings(findings.all(), folder / "findings.jsonl");
  const int status = report_findings(findings, arguments.report, stderr);
  if (is_test) {
    suite->commit(arguments.test, arguments.is_misuse, observations);
    if (arguments.joins && suite->is_last())
      join_suite(*suite, arguments.folder, arguments.models, arguments.mining, arguments.report);
  }

  if (saw_events || (is_test && result.processes > 0)) {
    tell(summarize(findings.all()));
  } else {
    fmt::print(stderr, "{}\n", no_events(catalog, result).diagnostic());
  }
  if (result.status != 0) return result.status;
  if (status != kConforms) return status;
  // One test of many need not use the API.
  const bool incomplete = (is_test ? result.processes == 0 : !saw_events || checked_nothing) ||
                          !recording.troubles.empty();
  return incomplete ? kBadInput : kConforms;
}

}  // namespace heddle::cli
