#pragma once

#include <string>

#include "core/line_reader.h"
#include "traces/trace_sink.h"

namespace heddle {

/// The first line of a `.traces` file that Heddle writes. Readers need none.
inline constexpr std::string_view kTraceFileHeader = "# heddle traces 1\n";

/// Then come a call and the hash of its description.
inline constexpr std::string_view kHashPrefix = "# heddle call ";

/// Streams a `.traces` file: one trace a line. In Texada's form, known by a line "--", each line is
/// one event and that line ends a trace. Throws if the file holds no trace.
void read_trace_file(LineReader& reader, const TraceSink& sink);

/// One line of a `.traces` file, with its line end.
std::string format_trace(TraceView trace, const Alphabet& alphabet);

}  // namespace heddle
