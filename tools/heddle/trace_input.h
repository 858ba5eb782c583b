#pragma once

#include "commands.h"
#include "traces/corpus.h"

namespace heddle::cli {

/// The traces of several files, with the place where each was first seen.
class TraceInput {
 public:
  explicit TraceInput(const Words& paths);

  const Corpus& corpus() const { return corpus_; }
  Alphabet& alphabet() { return corpus_.alphabet; }
  Location where(TraceId trace) const;

 private:
  Corpus corpus_;
  Words files_;
  std::vector<std::pair<std::uint32_t, std::size_t>> places_;  ///< File and line.
};

}  // namespace heddle::cli
