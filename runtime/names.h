#pragma once

// What the pass and the host agree on, beyond the runtime's needs.

#include <string>
#include <vector>

#include "runtime/wire.h"

namespace heddle::wire {

/// The name of a label's or an outcome's code.
inline std::string name_of(unsigned value, const std::vector<std::string>& names) {
  if (value >= code::kFirstSmall)
    return std::to_string(static_cast<int>(value) - code::kFirstSmall + code::kSmallest);
  return value < names.size() ? names[value] : value == code::kThrow ? "THROW" : "OTHER";
}

/// Begins a generated monitor. JSON follows, with its protocol, prefix, events and hashes.
inline constexpr std::string_view kMonitorMark = "/* heddle monitor 1 ";

}  // namespace heddle::wire
