#pragma once

#include <span>

#include "model/model.h"

namespace heddle {

/// In the format that the ending of `path` names.
std::string format_model(const Model& model, const std::string& path);

/// Throws unless a model could be written to `path`, so that long work is not wasted on a typo.
void check_model_path(const std::string& path);

/// Writes the model to each path, in the format that its ending names: all of them, or none.
void write_model(const Model& model, std::span<const std::string> paths);

}  // namespace heddle
