#include "compiler/flags.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "api/flag.h"
#include "api/parser.h"
#include "core/installation.h"
#include "core/line_reader.h"
#include "runtime/wire.h"

namespace heddle {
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
                             [](const api::Field& field) { return !field.member.empty(); }) ||
         std::ranges::any_of(protocol.calls,
                             [](const api::Call& call) { return call.label && call.label->field; });
}

bool has_methods(const api::Protocol& protocol) {
  return std::ranges::any_of(protocol.calls, [](const api::Call& call) {
    return call.object.kind == api::ObjectSource::Kind::kThis;
  });
}

}  // namespace

Words find_descriptions(const Words& apis) {
  Words paths;
  for (const std::string& api : apis) paths.push_back(find_description(api));
  return paths;
}

Words compile_flags(const Words& apis, const Words& monitors) {
  if (apis.empty()) throw Error("--api is required, unless only --link is asked for");
  const Words paths = find_descriptions(apis);
  const api::Description description = api::read_descriptions(paths);

  const std::string plugin = as_one_word(installed_file("libheddle_pass.so"));
  // -fplugin loads it early enough for its option to exist. -Rpass gives lines without -g.
  Words flags{"-fplugin=" + plugin, "-fpass-plugin=" + plugin, "-Rpass=heddle", "-DHEDDLE_TRACING",
              "-I" + as_one_word(installed_file("include"))};
  // Clang would call a base's destructor in place of one that adds nothing to it.
  if (std::ranges::any_of(description, has_methods))
    flags.insert(flags.end(), {"-Xclang", "-mno-constructor-aliases"});
  if (std::ranges::any_of(description, names_members) ||
      std::ranges::any_of(description, has_methods))
    flags.push_back("-fplugin=" + as_one_word(installed_file("libheddle_frontend.so")));
  const auto pass_on = [&](std::string_view option, const std::string& path) {
    const std::string identity = fmt::format(
        "{} {}", read_text(path, api::kMaxDescriptionBytes),
        fs::last_write_time(installed_file("libheddle_pass19.so")).time_since_epoch().count());
    const std::string value = api::flag_for_path(
        fs::canonical(path), fmt::format("{:x}", std::hash<std::string>()(identity)));
    // A bare -mllvm would break assembly files.
    flags.insert(flags.end(),
                 {"-Xclang", "-mllvm", "-Xclang", fmt::format("-{}={}", option, value)});
  };
  for (const std::string& path : paths) pass_on(api::kFlagName, path);
  for (const std::string& path : monitors) pass_on(api::kMonitorFlagName, path);
  return flags;
}

/// The runtime is asked for by name, since this flag may stand before the objects that need it.
std::string link_flag() {
  return fmt::format("-Wl,--undefined=heddle_enter_v{},{}", wire::kVersion,
                     as_one_word(installed_file("libheddle_runtime.a")));
}

Words quietly(Words flags) {
  flags.insert(flags.begin(), "--start-no-unused-arguments");
  flags.emplace_back("--end-no-unused-arguments");
  return flags;
}

}  // namespace heddle
