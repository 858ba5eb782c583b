#pragma once

#include "model/model.h"

namespace heddle {

std::string to_mermaid(const Model& model);

}  // namespace heddle
