#pragma once

#include "model/model.h"

namespace heddle {

/// The only format that keeps everything.
std::string to_json(const Model& model);
/// Just its "rules".
std::string rules_to_json(const Model& model);

Model parse_json_model(std::string_view text, const std::string& file);

}  // namespace heddle
