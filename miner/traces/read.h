#pragma once

#include <string>
#include <vector>

#include "traces/corpus.h"
#include "traces/read_options.h"
#include "traces/trace_sink.h"

namespace heddle {

inline const std::vector<std::string> kTraceFormats{"traces",    "csv", "jsonl",
                                                    "abbadingo", "log", "daikon"};

/// Streams trace files and folders. Throws if one holds no trace.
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
