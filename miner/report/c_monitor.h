#pragma once

#include "model/model.h"

namespace heddle {

/// One C99 header that judges events as `Monitor` and `Timekeeper` do.
std::string to_c_monitor(const Model& model);

}  // namespace heddle
