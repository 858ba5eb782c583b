#pragma once

#include "traces/rows.h"

namespace heddle {

/// Whether one of these lines is a table's header, with the columns that `options` name.
bool has_table_header(std::string_view lines, const ReadOptions& options);

/// CSV, with commas, semicolons, tabs or bars. Whatever stands above the header is skipped.
void read_table(LineReader& reader, const ReadOptions& options, const TraceSink& sink);

}  // namespace heddle
