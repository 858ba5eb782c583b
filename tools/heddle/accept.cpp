#include <filesystem>

#include "commands.h"
#include "console.h"
#include "core/file_names.h"
#include "core/line_reader.h"
#include "core/output_file.h"
#include "core/text.h"
#include "learn/amend.h"
#include "model/diff.h"
#include "model/model_file.h"
#include "model/spec_format.h"
#include "report/baseline.h"
#include "report/export.h"
#include "report/findings.h"
#include "service/http.h"

namespace heddle::cli {
namespace {

std::vector<Finding> choose(const Words& words) {
  const std::string path =
      std::filesystem::is_directory(words[0]) ? words[0] + "/findings.jsonl" : words[0];
  std::vector<Finding> all = read_findings(path);
  std::vector<Finding> chosen;
  for (const std::string& word : std::span(words).subspan(1)) {
    const std::size_t number = parse_number<std::size_t>(word).value_or(0);
    if (number == 0 || number > all.size())
      throw Error(Location{path}, "there is no finding {}; it has {}", word, all.size());
    chosen.push_back(all[number - 1]);
  }
  std::erase_if(all, std::mem_fn(&Finding::is_accepted));
  return words.size() > 1 ? chosen : all;
}

void add_to_baseline(std::span<const Finding> findings, const std::string& path) {
  const bool exists = std::filesystem::exists(path);
  Baseline baseline = exists ? Baseline(path) : Baseline();
  std::string added;
  for (const Finding& finding : findings) added += baseline.add(finding);
  write_file(path, (exists ? read_text(path, SIZE_MAX) : std::string(Baseline::kHeader)) + added);
  fmt::print("{}", added);
}

void add_to_model(std::span<const Finding> findings, const std::string& path) {
  const Model before = read_model(path);
  Model model = before;
  const bool is_mixed = std::ranges::any_of(
      findings, [&](const Finding& finding) { return finding.protocol != findings[0].protocol; });
  for (const Finding& finding : findings) {
    if (is_mixed && finding.protocol != model.protocol) continue;
    if (format_of(path) == ".spec") {
      model = to_model(parse_spec(amend_text(model.spec_text, finding.trace), path));
      model.protocol = before.protocol;
    } else {
      model = amend(model, finding.trace);
    }
  }
  const ModelDiff changes = heddle::diff(before, model);
  if (changes.empty() && !findings.empty())
    throw Error(Location{path}, "it lacks no edge for these findings; accept them with --baseline");
  write_model(model, Words{path});
  fmt::print("{}", spell(changes));
}

}  // namespace

int accept(const AcceptArguments& arguments) {
  if (!arguments.state.empty()) {
    for (const std::string& id : arguments.findings)
      fmt::print("{}", ask_daemon(arguments.state, true, "/accept", {{"id", id}}));
  } else if (!arguments.baseline.empty()) {
    add_to_baseline(choose(arguments.findings), arguments.baseline);
  } else if (!arguments.model.empty()) {
    add_to_model(choose(arguments.findings), arguments.model);
  } else {
    throw Error("say where: --model, --baseline, or a daemon's --state");
  }
  return kConforms;
}

}  // namespace heddle::cli
