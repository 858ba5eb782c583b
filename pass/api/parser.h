#pragma once

#include <span>
#include <string_view>

#include "api/description.h"

namespace heddle::api {

inline constexpr std::size_t kMaxDescriptionBytes = std::size_t{16} << 20;

/// Parses a description's TOML. `file` names it in errors.
Description parse_description(std::string_view text, const std::string& file);

/// The protocols of all the files. A file may repeat; a protocol may not.
Description read_descriptions(std::span<const std::string> paths);

}  // namespace heddle::api
