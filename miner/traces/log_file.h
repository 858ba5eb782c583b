#pragma once

#include "traces/rows.h"

namespace heddle {

/// Reads the lines that `options.patterns` match. With no group for the object, a file is one.
void read_log(LineReader& reader, const ReadOptions& options, const TraceSink& sink);

/// The first lines with what they were read as, some that nothing matched, and how many of each.
std::string preview_log(LineReader& reader, const ReadOptions& options);

}  // namespace heddle
