#pragma once

#include "core/alphabet.h"

namespace heddle::api {

/// A generated monitor, as its header's first comment describes it.
struct MonitorHead {
  std::string protocol;
  std::string prefix;
  std::vector<std::string> events;  ///< The last stands for all others.
  CallHashes hashes;
  bool has_deadlines = false;
};

MonitorHead read_monitor_head(const std::string& header);

}  // namespace heddle::api
