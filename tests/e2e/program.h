#pragma once

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace heddle::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// Builds the C programs of `programs/` against a small library, and runs them under Heddle.
class ProgramTest : public ::testing::Test, protected Scratch {
 protected:
  ProgramTest();

  /// Compiles one of the programs into ./app, with the library compiled plain unless `options`
  /// name its source.
  void build(const std::string& source, const std::string& options = "-O2 plain_box.o");

  /// Runs `./app SCENARIO` under `heddle run -o out`.
  Outcome trace(const std::string& scenario, const std::string& options = "");

  std::vector<std::string> traces(const std::string& protocol = "box") const;

  /// "kind event file:line xcount" for each line of the findings.
  std::vector<std::string> findings(const std::string& file = "out/findings.jsonl") const;

  /// "file:line" of the comment `marker` in one of the programs.
  std::string place_of(const std::string& source, const std::string& marker) const;
};

}  // namespace heddle::testing
