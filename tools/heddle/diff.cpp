#include "model/diff.h"

#include "console.h"
#include "core/file_names.h"
#include "core/output_file.h"
#include "model/model_file.h"
#include "report/picture.h"

namespace heddle::cli {

int diff(const DiffArguments& arguments) {
  const Model before = read_model(arguments.before);
  const Model after = read_model(arguments.after);
  const ModelDiff changes = heddle::diff(before, after);
  if (const std::string& path = arguments.picture; !path.empty()) {
    const std::string format = format_of(path);
    if (format != ".svg" && format != ".dot")
      throw Error(Location{path}, "the picture must end in .svg or .dot");
    write_file(
        path, format == ".svg" ? render(diff_to_dot(after, changes)) : diff_to_dot(after, changes));
  }
  fmt::print("{}", spell(changes));
  if (changes.empty()) tell("both allow the same traces");
  return changes.empty() ? kConforms : kFails;
}

}  // namespace heddle::cli
