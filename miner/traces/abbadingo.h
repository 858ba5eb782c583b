#pragma once

#include "core/line_reader.h"
#include "traces/read_options.h"
#include "traces/trace_sink.h"

namespace heddle {

/// Whether these lines begin as such a file does. Where that `is_likely`, the header is enough.
bool looks_like_abbadingo(std::string_view lines, bool is_likely);

/// "TRACES SYMBOLS", and then "LABEL LENGTH SYMBOL..." for each trace. Where both the labels 0 and
/// 1 occur, 0 marks a counterexample, which is left out.
void read_abbadingo(LineReader& reader, const ReadOptions& options, const TraceSink& sink);

}  // namespace heddle
