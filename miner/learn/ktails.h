#pragma once

#include "automata/dfa.h"
#include "traces/corpus.h"

namespace heddle {

/// Biermann and Feldman's k-tails: prefixes that have the same continuations of up to `k` symbols
/// are one state.
Dfa learn_ktails(const Corpus& corpus, std::size_t k);

}  // namespace heddle
