// heddle-cc and heddle-c++: clang with the flags for the descriptions in HEDDLE_API.

#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include <cstdio>

#include "compiler/flags.h"
#include "core/child_process.h"
#include "core/error.h"
#include "core/installation.h"

namespace heddle {
namespace {

Words from_environment(const char* name, const char* otherwise, const char* separators) {
  const char* const value = std::getenv(name);
  return absl::StrSplit(value != nullptr && *value != '\0' ? value : otherwise,
                        absl::ByAnyChar(separators), absl::SkipEmpty());
}

Words command_for(bool is_cxx, const Words& arguments) {
  Words command = is_cxx ? from_environment("HEDDLE_CXX", "clang++-19", " ")
                         : from_environment("HEDDLE_CC", "clang-19", " ");
  const auto has = [&](const char* flag) { return std::ranges::count(arguments, flag) > 0; };
  // With no input it is only asked about itself, and our linker flag would count as one.
  if (std::ranges::any_of(arguments, [](const std::string& word) {
        return word == "-" || !word.starts_with('-');
      })) {
    const Words apis = from_environment("HEDDLE_API", "", ":,");
    if (apis.empty())
      throw Error("set HEDDLE_API to the descriptions to trace by, separated by ':'");
    Words flags = compile_flags(apis);
    // A compiler cache in front of us sees neither those flags nor HEDDLE_API, but it does see
    // this.
    if (has("-E") && !has("-P")) {
      const std::size_t stamp = std::hash<std::string>()(
          fmt::format("{} {}", fmt::join(command, " "), fmt::join(flags, " ")));
      flags.insert(flags.end(), {fmt::format("-DHEDDLE_STAMP=\"<heddle-{:x}>\"", stamp), "-include",
                                 installed_file("stamp.h")});
    }
    const auto names_board = [](const std::string& word) {
      return word.find("-none-") != std::string::npos &&
             word.find_first_of("/.") == std::string::npos;
    };
    if (!has("-r") && std::ranges::none_of(arguments, names_board) &&
        std::ranges::none_of(command, names_board))
      flags.push_back(link_flag());
    std::ranges::copy(quietly(flags), std::back_inserter(command));
  }
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace
}  // namespace heddle

int main(int count, char** words) try {
  return heddle::wait_for(heddle::spawn({heddle::command_for(
      std::string_view(words[0]).ends_with("++"), {words + 1, words + count})}));
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s\n", error.diagnostic().c_str());
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "heddle: error: %s\n", error.what());
  return 2;
}
