#include <list>

#include "api/parser.h"
#include "compiler/flags.h"
#include "console.h"
#include "core/output_file.h"
#include "core/text.h"
#include "explore/explorer.h"
#include "report/export.h"
#include "report/page.h"
#include "traces/trace_file.h"

namespace heddle::cli {
namespace {

void write_survivors(const Corpus& corpus, const std::filesystem::path& path) {
  std::string text(kTraceFileHeader);
  for (const TraceId trace : corpus.traces()) text += format_trace(corpus[trace], corpus.alphabet);
  write_file(path, text);
}

}  // namespace

int explore_api(const ExploreArguments& arguments) {
  const api::Description description = api::read_descriptions(find_descriptions(arguments.apis));
  const std::filesystem::path folder = arguments.folder;
  make_folder(folder);
  tell(
      "this executes the library's code with made-up arguments, in a scratch folder; it is no "
      "sandbox");
  Progress progress("building the driver");
  explorer::Runner runner(arguments.apis, description, arguments.flags);
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(arguments.seconds);
  std::list<Model> models;
  std::vector<Section> sections;
  for (std::size_t protocol = 0; protocol < description.size(); ++protocol) {
    const std::string& name = description[protocol].name;
    progress.set("exploring " + name);
    explorer::Explored found = explorer::explore_protocol(
        runner, description, protocol, arguments.seed,
        (deadline - std::chrono::steady_clock::now()) / (description.size() - protocol));
    if (!found.uncallable.empty())
      tell(fmt::format("{}: no arguments were found for {}; give it 'values'", name,
                       listed_briefly(found.uncallable)));
    if (found.survivors.size() == 0) {
      tell(name + ": no object could be made; give its create 'values'");
      continue;
    }
    Model& model = models.emplace_back(std::move(found.model));
    model.protocol = name;
    write_model(model, Words{folder / (name + ".json")});
    write_survivors(found.survivors, folder / (name + ".traces"));
    const std::string effort = fmt::format(
        "{}, of which {} died", counted(found.sequences, "sequence"), with_commas(found.deaths));
    sections.push_back({name,
                        {{"model", describe_size(model)}, {"explored", effort}},
                        &model,
                        to_inline_svg(model)});
    tell(fmt::format("{}: {} from {}{}", name, describe_size(model), effort,
                     found.holds_still ? "" : "; it had not yet held still"));
  }
  if (models.empty()) throw Error("nothing could be explored");
  write_file(folder / "findings.jsonl", "");
  write_file(folder / "report.html", to_page("Heddle", sections, {}));
  return kConforms;
}

}  // namespace heddle::cli
