#pragma once

// The boundary of the module that holds libTooling.

#include <string>
#include <vector>

namespace heddle::scan {

struct Request {
  std::vector<std::string> headers;
  std::vector<std::string> flags;
  std::string compile_commands;  ///< The file or its folder, if any.
};

struct Result {
  std::string description;
  std::vector<std::string> notes;
};

/// Exported under `kScannerName`.
using Scanner = void (*)(const Request&, Result&);
inline constexpr const char* kScannerName = "heddle_scan";

}  // namespace heddle::scan
