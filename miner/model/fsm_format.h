#pragma once

// DSM's text format: a count and then that many lines, for initial states, accepting states and
// edges in turn. An edge is "from TAB to TAB event", and may have a weight after it.

#include "model/model.h"

namespace heddle {

std::string to_fsm(const Model& model);

/// The file may be nondeterministic, and may mark starts and ends with <START> and <END> edges.
Model read_fsm_model(const std::string& path);

}  // namespace heddle
