#pragma once

#include "model/model.h"

namespace heddle {

/// Reads a model in the format that its ending names. A model that does not name its protocol is
/// named after its file.
Model read_model(const std::string& path);

bool is_model_file(const std::string& path);

}  // namespace heddle
