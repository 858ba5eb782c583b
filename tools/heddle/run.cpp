#include <list>
#include <map>

#include "console.h"
#include "core/output_file.h"
#include "core/text.h"
#include "engine/analysis.h"
#include "engine/board_run.h"
#include "engine/supervisor.h"
#include "model/model_file.h"
#include "report/export.h"
#include "report/findings.h"
#include "report/page.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

std::string list_unmatched(const ProtocolInfo& protocol) {
  Words calls;
  std::ranges::set_difference(protocol.described, protocol.matched, std::back_inserter(calls));
  return listed_briefly(calls);
}

Error no_events(const Catalog& catalog, const RunResult& result) {
  if (result.processes == 0) {
    return Error("no events: no instrumented program ran; build it with $(heddle flags --api API)");
  }
  Words unmatched;
  for (const ProtocolId protocol : catalog.protocols()) {
    if (!catalog[protocol].matched.empty()) {
      return Error("no events: the program has described calls, but made none on an object");
    }
    unmatched.push_back(list_unmatched(catalog[protocol]));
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

void save_model(const Model& model, const fs::path& path, const Words& checked) {
  std::error_code missing;
  if (std::ranges::any_of(
          checked, [&](const auto& other) { return fs::equivalent(path, other, missing); })) {
    tell(fmt::format("{} is being checked against, so it stays as it is", path.string()));
  } else {
    write_model(model, Words{path});
  }
}

}  // namespace

int run(const RunArguments& arguments) {
  if (arguments.command.empty() && arguments.board.path.empty())
    throw Error("give a command after --, or a board's --firmware and --serial");
  std::vector<Model> models;
  for (const std::string& path : arguments.models) models.push_back(read_model(path));
  const fs::path folder = arguments.folder;
  make_folder(folder);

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
  std::list<Model> shown;
  std::vector<Section> sections;
  for (const ProtocolId protocol : catalog.protocols()) {
    const ProtocolRecording* const objects = recording.of(protocol);
    if (objects == nullptr) continue;
    const ProtocolInfo& info = catalog[protocol];
    write_traces(recording, protocol, folder / (info.name + ".traces"));
    const std::optional<Model> model = analyze(recording, protocol, enforced[protocol],
                                               progress.follow(arguments.mining), findings);
    if (model) save_model(*model, folder / (info.name + ".json"), arguments.models);
    tell(fmt::format("{}: {} on {}; {}", info.name, counted(objects->event_count, "event"),
                     counted(objects->object_count, "object"),
                     model ? "learned " + describe_size(*model) : "nothing was fit to learn from"));
    Section& section = sections.emplace_back(info.name);
    section.facts = {{"events", with_commas(objects->event_count)},
                     {"objects", with_commas(objects->object_count)},
                     {"never matched", list_unmatched(info)}};
    if (!enforced[protocol].empty() || model) {
      section.model =
          &shown.emplace_back(enforced[protocol].empty() ? *model : enforced[protocol].front());
      section.facts.emplace_back(enforced[protocol].empty() ? "learned model" : "checked model",
                                 describe_size(*section.model));
      section.picture = to_inline_svg(*section.model);
    }
    std::ranges::copy_if(findings.all(), std::back_inserter(section.findings),
                         [&](const Finding& finding) { return finding.protocol == info.name; });
    if (const std::string calls = list_unmatched(info); !calls.empty()) {
      tell(fmt::format("{}: never matched: {}", info.name, calls));
    }
  }

  const bool saw_events = !sections.empty();
  write_file(folder / "report.html",
             to_page("Heddle: " + summarize(findings.all()), sections, {.shows_sources = true}));
  const int status =
      report_findings(findings, {arguments.fail_on, folder / "findings.jsonl"}, stderr);
  if (saw_events) {
    tell(summarize(findings.all()));
  } else {
    fmt::print(stderr, "{}\n", no_events(catalog, result).diagnostic());
  }
  if (result.status != 0) return result.status;
  if (status != kConforms) return status;
  const bool incomplete = !saw_events || checked_nothing || !recording.troubles.empty();
  return incomplete ? kBadInput : kConforms;
}

}  // namespace heddle::cli
