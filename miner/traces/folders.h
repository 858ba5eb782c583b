#pragma once

#include <span>

#include "traces/read_options.h"

namespace heddle {

/// The paths, with each folder replaced by the trace files in and below it, in the order of their
/// names.
std::vector<std::string> expand_folders(std::span<const std::string> paths,
                                        const ReadOptions& options);

}  // namespace heddle
