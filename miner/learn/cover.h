#pragma once

#include "automata/dfa.h"
#include "traces/corpus.h"

namespace heddle {

/// Adds the fewest edges and ends that it can find for `dfa` to allow every piece of every trace.
/// A new edge does what its event does most often elsewhere. A piece after a gap may begin in any
/// state, so it teaches nothing about starts.
Dfa cover(Dfa dfa, const Corpus& corpus);

}  // namespace heddle
