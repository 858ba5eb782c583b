#pragma once

#include "automata/dfa.h"
#include "learn/options.h"
#include "traces/corpus.h"

namespace heddle {

/// DSM-IM: of the automata clustered from a Transformer's predictions, the one with the best
/// pair-F, refined by the corpus's adjacent invariants.
Dfa learn_dsm_im(const Corpus& corpus, const MiningOptions& options);

}  // namespace heddle
