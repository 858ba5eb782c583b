#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "api/flag.h"
#include "api/parser.h"
#include "commands.h"
#include "core/installation.h"
#include "core/line_reader.h"
#include "runtime/wire.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

std::string find_description(const std::string& api) {
  if (fs::exists(api) && !fs::is_directory(api)) return api;
  std::set<std::string> names;
  for (const fs::directory_entry& builtin : fs::directory_iterator(installed_file("api"))) {
    if (builtin.path().stem() == api) return builtin.path();
    names.insert(builtin.path().stem());
  }
  throw Error(Location{api}, "no such file, and not a built-in description ({})",
              fmt::join(names, ", "));
}

/// The flags are meant for an unquoted $(...), which splits at blanks.
std::string as_one_word(const fs::path& path) {
  if (path.string().find_first_of(" \t\n,*?[") != std::string::npos) {
    throw Error("a shell would split the path '{}': move Heddle to a plainer one", path.string());
  }
  return path;
}

bool names_members(const api::Protocol& protocol) {
  return std::ranges::any_of(protocol.fields,
                             [](const api::Field& field) { return !field.member.empty(); });
}

Words compile_flags(const Words& apis) {
  if (apis.empty()) throw Error("--api is required, unless only --link is asked for");
  Words paths;
  for (const std::string& api : apis) paths.push_back(find_description(api));
  const api::Description description = api::read_descriptions(paths);

  const std::string plugin = as_one_word(installed_file("libheddle_pass.so"));
  // -fplugin loads it early enough for its option to exist. -Rpass gives lines without -g.
  Words flags{"-fplugin=" + plugin, "-fpass-plugin=" + plugin, "-Rpass=heddle"};
  if (std::ranges::any_of(description, names_members))
    flags.push_back("-fplugin=" + as_one_word(installed_file("libheddle_frontend.so")));
  for (const std::string& path : paths) {
    const std::string identity =
        fmt::format("{} {}", read_text(path, api::kMaxDescriptionBytes),
                    fs::last_write_time(plugin).time_since_epoch().count());
    const std::string value = api::flag_for_path(
        fs::canonical(path), fmt::format("{:x}", std::hash<std::string>()(identity)));
    // A bare -mllvm would break assembly files.
    flags.insert(flags.end(),
                 {"-Xclang", "-mllvm", "-Xclang", fmt::format("-{}={}", api::kFlagName, value)});
  }
  return flags;
}

/// The runtime is asked for by name, since this flag may stand before the objects that need it.
std::string link_flag() {
  return fmt::format("-Wl,--undefined=heddle_enter_v{},{}", wire::kVersion,
                     as_one_word(installed_file("libheddle_runtime.a")));
}

}  // namespace

int flags(const FlagsArguments& arguments) {
  if (arguments.link && !arguments.compile) {
    fmt::print("{}\n", link_flag());
    return kConforms;
  }
  Words words = compile_flags(arguments.apis);
  if (arguments.link || !arguments.compile) words.push_back(link_flag());
  // One set of flags then serves compiling, assembling and linking, even under -Werror.
  fmt::print("--start-no-unused-arguments {} --end-no-unused-arguments\n", fmt::join(words, " "));
  return kConforms;
}

}  // namespace heddle::cli
