#pragma once

#include "learn/mine.h"
#include "model/spec_format.h"

namespace heddle {

/// Mines on top of what a person wrote. The result's `spec_text` is their text, unchanged, and then
/// the edges and ends that the traces need besides. A trace that breaks one of their rules is not
/// learned from; `rules_of(base)` finds those.
Mined mine_on(const Spec& base, const Corpus& corpus, const MiningOptions& options);

}  // namespace heddle
