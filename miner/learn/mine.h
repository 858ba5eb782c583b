#pragma once

#include "learn/options.h"
#include "model/model.h"

namespace heddle {

/// A trace that was not learned from, since it breaks the habit of nearly all others.
struct Deviation {
  TraceId trace;
  std::size_t position;  ///< Of the odd event; the trace's length for an odd end.
};

struct Mined {
  Model model;  ///< Minimal, with evidence and rules. It allows every trace but the deviations.
  std::vector<Deviation> deviations;
};

std::vector<std::string> miner_names();

/// The result depends on the traces and the options alone: not on their order, nor on the number
/// of threads.
Mined mine(const Corpus& unsorted, const MiningOptions& options);

/// SpecForge on ready-made models alone.
Model forge_models(const ForgeOptions& options);

}  // namespace heddle
