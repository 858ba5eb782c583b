#pragma once

#include "model/model.h"

namespace heddle {

/// The model with the edges or the end that it lacks for `trace`, and without the rules that those
/// break. `trace` ends in "..." unless its object ended there.
Model amend(const Model& model, std::span<const std::string> trace);

}  // namespace heddle
