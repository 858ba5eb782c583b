#include "console.h"
#include "core/text.h"
#include "model/model_file.h"

namespace heddle::cli {

int daemon(const DaemonArguments& arguments) {
  std::vector<Model> models;
  for (const std::string& path : arguments.models) models.push_back(read_model(path));
  serve(arguments.options, std::move(models),
        [](const std::string& sentence) { tell(trim(sentence)); });
  return kConforms;
}

}  // namespace heddle::cli
