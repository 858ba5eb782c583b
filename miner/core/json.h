#pragma once

#include <nlohmann/json.hpp>

#include "core/error.h"

namespace heddle {

/// Refuses what the library would convert or recurse on unchecked. A syntax error is its own
/// exception.
inline nlohmann::json parse_json(std::string_view text, const Location& where) {
  using Json = nlohmann::json;
  static constexpr int kMaxNesting = 16;
  static constexpr double kLargest = INT32_MAX;
  return Json::parse(text, [&](int depth, Json::parse_event_t, const Json& value) {
    if (depth > kMaxNesting) throw Error(where, "the JSON nests more than {} deep", kMaxNesting);
    if (value.is_number_float() && (value.get<double>() < 0 || value.get<double>() > kLargest))
      throw Error(where, "the number {} is out of range", value.dump());
    return true;
  });
}

}  // namespace heddle
