#include "report/export.h"

#include "commands.h"
#include "model/model_file.h"

namespace heddle::cli {

int export_model(const ExportArguments& arguments) {
  write_model(read_model(arguments.model), arguments.outputs);
  return kConforms;
}

}  // namespace heddle::cli
