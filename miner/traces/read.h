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
  /// Past `most_events` in distinct traces it keeps a sample of them, the same in any order, unless
  /// they have values or cannot be read a second time.
  TraceInput(std::span<const std::string> paths, const ReadOptions& options,
             std::size_t most_events = SIZE_MAX);

  bool is_sample() const { return halvings_ > 0; }

  Location where(TraceId trace) const;

  Corpus corpus;
  std::vector<TimedTrace> timed;
  CallHashes hashes;
  std::uint64_t object_count = 0;

 private:
  void take(const ReadTrace& trace, std::size_t most_events);
  bool is_sampled(TraceView trace);
  void halve();

  int halvings_ = 0;
  std::vector<std::uint64_t> name_hashes_;
  std::vector<std::string> files_;
  std::vector<std::pair<std::uint32_t, std::size_t>> places_;  ///< File and line.
};

}  // namespace heddle
