#pragma once

#include <string>

namespace heddle {

/// ".json" for "a/b.JSON" and for "a/b.json.gz".
std::string format_of(const std::string& path);
/// "b" for "a/b.traces.gz".
std::string stem_of(const std::string& path);

}  // namespace heddle
