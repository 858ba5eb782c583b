#pragma once

#include "model/model.h"

namespace heddle {

/// A process for SPIN that takes one event a step. It has no claim: append your own.
std::string to_promela(const Model& model);

}  // namespace heddle
