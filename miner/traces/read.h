#pragma once

#include <string>
#include <vector>

#include "traces/corpus.h"
#include "traces/trace_sink.h"

namespace heddle {

struct ReadOptions {
  std::string class_name;           ///< Of Daikon's traces, the class to follow.
  std::vector<std::string> events;  ///< If any, the events or calls to keep.
};

/// Streams trace files, each in the format that its ending names. Throws if one holds no trace.
void read_traces(std::span<const std::string> paths, const ReadOptions& options,
                 const TraceSink& sink);

/// The traces of several files, with the place where each was first seen.
class TraceInput {
 public:
  TraceInput(std::span<const std::string> paths, const ReadOptions& options);

  Location where(TraceId trace) const;

  Corpus corpus;
  std::vector<TimedTrace> timed;
  CallHashes hashes;

 private:
  std::vector<std::string> files_;
  std::vector<std::pair<std::uint32_t, std::size_t>> places_;  ///< File and line.
};

}  // namespace heddle
