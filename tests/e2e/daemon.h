#pragma once

#include <fmt/format.h>

#include <csignal>
#include <optional>

#include "program.h"
#include "support/background.h"

namespace heddle::testing {

/// A daemon on the folder "state", and served.c built as ./served.
class DaemonTest : public ProgramTest {
 protected:
  void SetUp() override { build_served(); }
  void TearDown() override;

  void build_served() {
    output_of("clang-19 -O2 -pthread $(heddle flags --api served.toml) served.c -o served");
  }
  void start_daemon(const std::string& options = "--no-transformer");
  Background start_service(const std::string& command = "./served") {
    return {*this, "HEDDLE_SOCKET=state/heddle.sock " + command};
  }

  std::string get(const std::string& target) const {
    return output_of(fmt::format("curl -sS --noproxy '*' '{}{}'", url, target));
  }
  std::string control(const std::string& command) const {
    return output_of("heddle " + command + " --state state");
  }
  /// The sum of the samples whose name and labels match the regular expression.
  long metric(const std::string& pattern) const;
  bool reaches(const std::string& pattern, long value) const {
    return eventually([&] { return metric(pattern) == value; });
  }
  /// Until the learned model is the same as a spec.
  bool learns(const std::string& spec = "served.spec") const;
  std::vector<std::string> logged() const { return findings("state/findings.jsonl"); }

  std::optional<Background> daemon;
  std::string url;
};

}  // namespace heddle::testing
