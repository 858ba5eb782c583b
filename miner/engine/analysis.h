#pragma once

#include "engine/material.h"
#include "engine/recording.h"

namespace heddle {

/// What a run, or a suite of them, showed of one protocol.
struct Observation {
  std::string protocol;
  std::uint64_t events = 0;
  std::uint64_t objects = 0;
  std::set<std::string> described;
  std::set<std::string> matched;
  std::optional<Model> checked;  ///< The first model that it was held to.
  Material material;             ///< What was sound.
  Alphabet alphabet;             ///< Of `timed`.
  std::vector<TimedTrace> timed;
};

/// Judges one protocol's objects by the `enforced` models, and by their parents' lifetimes.
Observation observe(const Recording& recording, ProtocolId protocol,
                    std::span<const Model> enforced, const MiningOptions& options,
                    FindingList& findings);

/// Returns no model if nothing was sound.
std::optional<Model> learn(const Observation& observation, const MiningOptions& options,
                           FindingList& findings);

/// Needs no model, but quotes the rule of one.
void find_uses_after_destroy(const Recording& recording, ProtocolId protocol, const Model& model,
                             FindingList& findings);

}  // namespace heddle
