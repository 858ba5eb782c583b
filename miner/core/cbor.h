#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace heddle {

std::string to_cbor(const nlohmann::json& json);

/// Reads what `to_cbor` wrote, which holds no fractions. Throws `Error` or the library's exception.
nlohmann::json parse_cbor(std::string_view bytes);

}  // namespace heddle
