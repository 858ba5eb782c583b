#include "model/model_file.h"

#include "core/file_names.h"
#include "core/line_reader.h"
#include "model/dot_format.h"
#include "model/fsm_format.h"
#include "model/json_format.h"
#include "model/spec_format.h"

namespace heddle {
namespace {

constexpr std::size_t kMaxModelBytes = std::size_t{256} << 20;

Model read_by_format(const std::string& path) {
  const std::string format = format_of(path);
  if (format == ".json") return parse_json_model(read_text(path, kMaxModelBytes), path);
  if (format == ".dot" || format == ".gv")
    return parse_dot_model(read_text(path, kMaxModelBytes), path);
  if (format == ".fsm") return read_fsm_model(path);
  if (format == ".spec") return to_model(read_spec(path));
  throw Error(Location{path}, "a model to read must end in .json, .spec, .fsm or .dot");
}

}  // namespace

Model read_model(const std::string& path) {
  try {
    Model model = read_by_format(path);
    if (model.protocol.empty()) model.protocol = stem_of(path);
    return model;
  } catch (const TooManyStates& error) {
    throw Error(Location{path}, "{}", error.what());
  }
}

bool is_model_file(const std::string& path) {
  const std::string format = format_of(path);
  return format == ".json" || format == ".fsm" || format == ".dot" || format == ".spec";
}

}  // namespace heddle
