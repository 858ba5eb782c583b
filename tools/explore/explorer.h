#pragma once

#include <chrono>

#include "explore/runner.h"
#include "model/model.h"

namespace heddle::explorer {

struct Explored {
  Model model;
  Corpus survivors;
  std::size_t sequences = 0;
  std::size_t deaths = 0;
  bool holds_still = false;
  std::vector<std::string> uncallable;
};

/// Tries sequences where the current model is least sure, until it holds still or time is up.
Explored explore_protocol(Runner& runner, const api::Description& description, std::size_t protocol,
                          std::uint64_t seed, std::chrono::duration<double> time);

}  // namespace heddle::explorer
