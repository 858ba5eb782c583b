#pragma once

#include "engine/analysis.h"

namespace heddle {

/// What one test of a suite saw, but for its findings and its timed traces.
struct TestPart {
  std::string test;
  bool is_misuse = false;
  std::vector<Observation> observations;
  std::set<std::string> timed;  ///< The protocols whose trace files have times.
};

std::string encode_part(const std::string& test, bool is_misuse,
                        std::span<const Observation> observations);
TestPart read_part(const std::string& path);

}  // namespace heddle
