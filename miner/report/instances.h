#pragma once

#include "rules/formulas.h"

namespace heddle {

/// As lines of a spec.
std::string spell_instances(std::span<const Instance> instances);
std::string instances_to_json(std::span<const Instance> instances);

}  // namespace heddle
