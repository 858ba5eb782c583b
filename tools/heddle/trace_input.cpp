#include "trace_input.h"

#include "traces/trace_file.h"

namespace heddle::cli {

TraceInput::TraceInput(const Words& paths) {
  for (const std::string& path : paths) {
    read_traces(path, corpus_.alphabet, [&](TraceView trace, const Location& where) {
      if (index(corpus_.add(trace)) < places_.size()) return;
      if (files_.empty() || files_.back() != where.file) files_.push_back(where.file);
      places_.emplace_back(files_.size() - 1, where.line);
    });
  }
}

Location TraceInput::where(TraceId trace) const {
  const auto [file, line] = places_[index(trace)];
  return {files_[file], line};
}

}  // namespace heddle::cli
