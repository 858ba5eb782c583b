#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A folder that lasts as long as this object, and a shell that works in it.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(std::string_view name) const { return folder_ / name; }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view text) const;
  std::string read(std::string_view name) const;
  bool has(std::string_view name) const { return std::filesystem::exists(path(name)); }

  /// The lines of a file that are neither empty nor comments.
  std::vector<std::string> lines(std::string_view name) const;

  /// The command that runs a bash script here, with `heddle` on the PATH.
  std::vector<std::string> shell(const std::string& script) const;
  Outcome run(const std::string& script) const;

  /// As `run`, but throws if the script fails, and returns what it printed.
  std::string output_of(const std::string& script) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace heddle::testing
