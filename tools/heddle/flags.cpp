#include <fmt/ranges.h>

#include "commands.h"
#include "compiler/flags.h"

namespace heddle::cli {

int flags(const FlagsArguments& arguments) {
  if (arguments.link && !arguments.compile) {
    fmt::print("{}\n", link_flag());
    return kConforms;
  }
  Words words = compile_flags(arguments.apis, arguments.monitors);
  if (arguments.monitors.empty() && (arguments.link || !arguments.compile))
    words.push_back(link_flag());
  fmt::print("{}\n", fmt::join(quietly(words), " "));
  return kConforms;
}

}  // namespace heddle::cli
