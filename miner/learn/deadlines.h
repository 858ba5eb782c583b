#pragma once

#include "model/model.h"
#include "traces/corpus.h"

namespace heddle {

/// For each event, a deadline for its answer or else for whatever follows it, if that always came
/// promptly and steadily. The bound is twice the longest time seen, rounded up.
std::vector<Deadline> mine_deadlines(std::span<const TimedTrace> traces, const Alphabet& alphabet,
                                     const Model& model);

}  // namespace heddle
