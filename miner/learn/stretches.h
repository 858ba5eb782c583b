#pragma once

#include <functional>

#include "learn/counts.h"
#include "traces/corpus.h"

namespace heddle {

/// Whether most events are out of the learners' sight, who see only how traces begin.
bool lies_mostly_in_stretches(const Corpus& corpus);

/// Has `learn` see the later stretches too: the rare ones first, and each behind an event that
/// stands for its unknown past. With no trace seen from its start, an object may begin in any
/// state.
Dfa learn_from_stretches(const Corpus& corpus, const std::function<Dfa(const Corpus&)>& learn);

/// Counts the events after each gap, from where they leave just one state possible.
Counts count_after_gaps(const Dfa& dfa, const Corpus& corpus, bool counts_objects);

}  // namespace heddle
