#pragma once

#include "model/model.h"

namespace heddle {

/// An edge or an end that one model has and the other lacks, in a shortest trace that shows it.
struct Witness {
  std::vector<std::string> trace;
  std::size_t position;  ///< Of the event; the trace's length for its end.
};

struct ModelDiff {
  /// Shortest first, and one for each edge.
  std::vector<Witness> added;
  std::vector<Witness> removed;
  /// As sentences. A deadline that is dropped allows more, as an added edge does.
  std::vector<std::string> dropped_deadlines;
  std::vector<std::string> new_deadlines;

  bool empty() const {
    return added.empty() && removed.empty() && dropped_deadlines.empty() && new_deadlines.empty();
  }
};

ModelDiff diff(const Model& before, const Model& after);

/// "open read [seek] close".
std::string spell(const Witness& witness);
/// A line for each, that begins with "+" or "-".
std::string spell(const ModelDiff& changes);

}  // namespace heddle
