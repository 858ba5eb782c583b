#pragma once

#include "engine/recording.h"
#include "learn/mine.h"
#include "monitor/finding.h"

namespace heddle {

/// Judges one protocol's objects by their lifetimes and by the `enforced` models, then learns from
/// what was sound. Returns no model if nothing was.
std::optional<Model> analyze(const ProtocolRecording& recording, ProtocolId protocol,
                             const Catalog& catalog, std::span<const Model> enforced,
                             MiningOptions options, FindingList& findings);

/// The protocol that `model` describes: the one of its name, or else the one that shares most
/// calls with it.
std::optional<ProtocolId> protocol_of(const Model& model, const Catalog& catalog);

}  // namespace heddle
