#include "support/scratch.h"

#include <fstream>
#include <sstream>

#include "core/child_process.h"
#include "core/error.h"
#include "core/output_file.h"

namespace heddle::testing {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "heddle-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot make {}", name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view text) const {
  write_file(path(name), text);
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  const std::ifstream file(path(name), std::ios::binary);
  if (!file) throw Error("{} was not written", name);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::string> Scratch::lines(std::string_view name) const {
  std::vector<std::string> found;
  std::istringstream text(read(name));
  for (std::string line; std::getline(text, line);) {
    if (!line.empty() && line[0] != '#') found.push_back(line);
  }
  return found;
}

std::vector<std::string> Scratch::shell(const std::string& script) const {
  return {"bash", "-c", R"(cd "$1"; PATH="$2:$PATH"; )" + script, "bash", folder_, HEDDLE_BIN_DIR};
}

Outcome Scratch::run(const std::string& script) const {
  const int status = wait_for(spawn({.command = shell("exec </dev/null >.out 2>.err; " + script)}));
  return {status, read(".out"), read(".err")};
}

std::string Scratch::output_of(const std::string& script) const {
  const Outcome outcome = run("set -e; " + script);
  if (outcome.status != 0) throw Error("{}\nexited {}:\n{}", script, outcome.status, outcome.err);
  return outcome.out;
}

}  // namespace heddle::testing
