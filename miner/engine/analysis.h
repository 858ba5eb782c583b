#pragma once

#include "engine/judge.h"
#include "engine/material.h"
#include "engine/recording.h"

namespace heddle {

/// Judges one protocol's objects by their lifetimes and by the `enforced` models, then learns from
/// what was sound. Returns no model if nothing was.
std::optional<Model> analyze(const Recording& recording, ProtocolId protocol,
                             std::span<const Model> enforced, const MiningOptions& options,
                             FindingList& findings);

}  // namespace heddle
