#pragma once

#include "learn/learned.h"
#include "learn/options.h"

namespace heddle {

/// Splits each model into the constraints that it keeps, selects among those, and fuses them.
Dfa forge(std::span<const Nfa> models, const ForgeOptions& options);

/// Forges the ready-made models with those of the seven miners, or of the two that need no values.
Learned learn_specforge(const Corpus& corpus, const MiningOptions& options);

}  // namespace heddle
