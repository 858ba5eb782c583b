#pragma once

#include "api/description.h"
#include "api/toml_nodes.h"

namespace heddle::api {

/// A list of members, or a table of named values. `protocol` has its calls.
std::vector<Field> parse_fields(const toml::node& node, const Protocol& protocol);

}  // namespace heddle::api
