#include "console.h"
#include "core/text.h"
#include "model/model_file.h"

namespace heddle::cli {

int daemon(const DaemonArguments& arguments) {
  std::vector<Model> models;
  for (const std::string& path : arguments.models) models.push_back(read_model(path));
  DaemonOptions options = arguments.options;
  if (arguments.firmwares.size() != arguments.lines.size())
    throw Error("give one --serial for each --firmware");
  for (std::size_t i = 0; i < arguments.lines.size(); ++i)
    options.boards.push_back({arguments.firmwares[i], arguments.lines[i], arguments.baud});
  serve(options, std::move(models), [](const std::string& sentence) { tell(trim(sentence)); });
  return kConforms;
}

}  // namespace heddle::cli
