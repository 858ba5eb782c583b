#pragma once

#include <functional>
#include <string>

#include "core/alphabet.h"

namespace heddle {

/// The first line of a `.traces` file that Heddle writes. Readers need none.
inline constexpr std::string_view kTraceFileHeader = "# heddle traces 1\n";

using TraceVisitor = std::function<void(TraceView, const Location&)>;

/// Streams a `.traces` file: one trace a line. New events are added to `alphabet`.
/// Throws if the file holds no trace.
void read_traces(const std::string& path, Alphabet& alphabet, const TraceVisitor& visit);

/// One line of a `.traces` file, with its line end.
std::string format_trace(TraceView trace, const Alphabet& alphabet);

}  // namespace heddle
