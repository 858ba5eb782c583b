#include "program.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace heddle::testing {

ProgramTest::ProgramTest() {
  std::filesystem::copy(HEDDLE_SOURCE_DIR "/tests/e2e/programs", path(""));
}

void ProgramTest::build(const std::string& source, const std::string& options) {
  output_of(
      fmt::format("clang-19 -O2 -fPIC -fexceptions -c box.c -o plain_box.o; "
                  "{} -Wall -Werror -pthread $(heddle flags --api box.toml) {} {} -o app",
                  source.ends_with(".c") ? "clang-19" : "clang++-19", source, options));
}

Outcome ProgramTest::trace(const std::string& scenario, const std::string& options) {
  return run(fmt::format("heddle run -o out --miner ktails {} -- ./app {}", options, scenario));
}

std::vector<std::string> ProgramTest::traces(const std::string& protocol) const {
  return lines("out/" + protocol + ".traces");
}

std::vector<std::string> ProgramTest::findings(const std::string& file) const {
  std::vector<std::string> found;
  for (const std::string& line : lines(file)) {
    const auto finding = nlohmann::json::parse(line);
    const auto text = [&](const char* key) { return finding.at(key).get<std::string>(); };
    found.push_back(fmt::format("{} {} {}:{} x{}", text("kind"), text("event"), text("file"),
                                finding.at("line").get<int>(), finding.at("count").get<int>()));
  }
  return found;
}

std::string ProgramTest::place_of(const std::string& source, const std::string& marker) const {
  const std::string line = output_of(fmt::format("grep -n '// {}$' {}", marker, source));
  return source + ':' + line.substr(0, line.find(':'));
}

}  // namespace heddle::testing
