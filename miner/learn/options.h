#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>

#include "model/model.h"

namespace heddle {

/// DSM-IM's second kind of feature, which its paper defines in two ways.
enum class HistoryFeature : std::uint8_t {
  kSeen,      ///< Whether the prefix holds each event.
  kPosition,  ///< Where it last holds it.
};

/// What the API description says of the events. Trace files say none of it.
struct Roles {
  std::set<std::string> creates;
  std::set<std::string> destroys;
  std::set<std::string> pure;
};

struct ForgeOptions {
  /// "union", "majority", "intersection", or the fewest models that must keep a constraint.
  std::string selection = "intersection";
  std::vector<std::string> templates;  ///< Of `kTemplateNames`; all if empty.
  std::vector<Model> models;           ///< Ready-made ones.
};

struct Checkpoint {
  Alphabet events;
  std::vector<float> weights;  ///< The Transformer's.
};

/// What one round of mining leaves to the next, on a corpus that has changed meanwhile.
struct Memory {
  /// The automaton before refinement, since new traces may falsify a rule. Only a shorter
  /// description replaces it.
  std::optional<Model> unrefined;
  Checkpoint checkpoint;
};

struct MiningOptions {
  std::string miner = "auto";
  std::uint64_t seed = 1;
  std::size_t k = 1;         ///< The length of the tails of k-tails and SEKT.
  bool pessimistic = false;  ///< Of TEMI.
  HistoryFeature history = HistoryFeature::kSeen;
  bool use_transformer = true;  ///< Whether `auto` does.
  ForgeOptions forge;
  Roles roles;
  Memory* memory = nullptr;  ///< Read and updated.
  /// Told each stage as it begins, from any thread.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// Told what the user should know of the result.
  std::function<void(std::string_view)> note = [](std::string_view) {};
};

}  // namespace heddle
