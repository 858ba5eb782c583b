#pragma once

#include "model/model.h"

namespace heddle {

/// For each state a distinct word: the one that a spec gave it, or else one for the event that
/// leads there.
std::vector<std::string> state_names(const Model& model);

}  // namespace heddle
