#pragma once

#include "traces/rows.h"

namespace heddle {

/// One JSON object a line. A key may be a path, as "request.id" is.
void read_json_lines(LineReader& reader, const ReadOptions& options, const TraceSink& sink);

}  // namespace heddle
