#pragma once

// How a description's path travels from `heddle flags`, through a shell, to the plugin.

#include <string>
#include <string_view>

namespace heddle::api {

inline constexpr std::string_view kFlagName = "heddle-api";
inline constexpr std::string_view kMonitorFlagName = "heddle-monitor";

/// "PATH@STAMP" as one shell word. The stamp changes with the description and with the plugin, so
/// that a compiler cache sees different flags.
std::string flag_for_path(const std::string& path, std::string_view stamp);
std::string path_from_flag(std::string_view flag);

}  // namespace heddle::api
