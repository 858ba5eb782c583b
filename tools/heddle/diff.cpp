#include "model/diff.h"

#include "console.h"
#include "model/model_file.h"

namespace heddle::cli {

int diff(const DiffArguments& arguments) {
  const ModelDiff changes = heddle::diff(read_model(arguments.before), read_model(arguments.after));
  fmt::print("{}", spell(changes));
  if (changes.empty()) tell("both allow the same traces");
  return changes.empty() ? kConforms : kFails;
}

}  // namespace heddle::cli
