#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace heddle {

/// Whatever a fleet shares is CBOR with the format's version, deflated.
std::string pack(const nlohmann::json& json);
/// Calls `read` with what was packed. Throws `Error` if that or the bytes are wrong.
void unpack(std::string_view bytes, const std::function<void(const nlohmann::json&)>& read);

}  // namespace heddle
