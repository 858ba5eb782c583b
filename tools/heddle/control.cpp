#include "commands.h"
#include "model/json_format.h"
#include "report/export.h"
#include "service/http.h"

namespace heddle::cli {
namespace {

int print_answer(const ControlArguments& arguments, bool changes, const char* path) {
  fmt::print("{}", ask_daemon(arguments.state, changes, path, arguments.parameters));
  return kConforms;
}

}  // namespace

int status(const ControlArguments& arguments) {
  return print_answer(arguments, false, arguments.json ? "/api/status" : "/status");
}
int promote(const ControlArguments& arguments) { return print_answer(arguments, true, "/promote"); }
int rollback(const ControlArguments& arguments) {
  return print_answer(arguments, true, "/rollback");
}
int tracing(const ControlArguments& arguments) { return print_answer(arguments, true, "/tracing"); }

int fetch(const ControlArguments& arguments) {
  write_model(
      parse_json_model(ask_daemon(arguments.state, false, "/api/model", arguments.parameters),
                       arguments.state),
      arguments.outputs);
  return kConforms;
}

}  // namespace heddle::cli
