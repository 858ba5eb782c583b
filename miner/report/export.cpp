#include "report/export.h"

#include <list>
#include <map>

#include "core/file_names.h"
#include "core/output_file.h"
#include "core/text.h"
#include "model/fsm_format.h"
#include "model/json_format.h"
#include "model/spec_format.h"
#include "report/c_monitor.h"
#include "report/mermaid.h"
#include "report/page.h"
#include "report/picture.h"
#include "report/promela.h"

namespace heddle {
namespace {

using Writer = std::string (*)(const Model&);

Writer writer_for(const std::string& path) {
  static const std::map<std::string, Writer> kWriters{
      {".json", to_json}, {".spec", to_spec},   {".fsm", to_fsm},
      {".dot", to_dot},   {".svg", to_svg},     {".pml", to_promela},
      {".html", to_page}, {".h", to_c_monitor}, {".mmd", to_mermaid}};
  const auto found = kWriters.find(format_of(path));
  if (found != kWriters.end() && !path.ends_with(".gz")) return found->second;
  std::vector<std::string> endings;
  endings.reserve(kWriters.size());
  for (const auto& [ending, writer] : kWriters) endings.push_back(ending);
  throw Error(Location{path}, "a model to write must end in {}", listed(endings));
}

}  // namespace

std::string format_model(const Model& model, const std::string& path) {
  return writer_for(path)(model);
}

void check_model_path(const std::string& path) {
  writer_for(path);
  const OutputFile never_committed(path);
}

void write_model(const Model& model, std::span<const std::string> paths) {
  std::list<OutputFile> files;
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    if (std::find(paths.begin(), path, *path) != path) continue;
    files.emplace_back(*path).write(format_model(model, *path));
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace heddle
