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

struct MiningOptions {
  std::string miner = "auto";
  std::uint64_t seed = 1;
  std::size_t k = 1;         ///< The length of the tails of k-tails and SEKT.
  bool pessimistic = false;  ///< Of TEMI.
  HistoryFeature history = HistoryFeature::kSeen;
  bool use_transformer = true;  ///< Whether `auto` does.
  ForgeOptions forge;
  Roles roles;
  /// Told each stage as it begins, from any thread.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// Told what the user should know of the result.
  std::function<void(std::string_view)> note = [](std::string_view) {};
};

}  // namespace heddle
