#pragma once

#include "model/model.h"

namespace heddle {

/// Marks a self-loop in a state's label.
inline constexpr std::string_view kLoopMark = "↻";

/// Reads Heddle's own pictures, the usual drawing of an automaton, and Synoptic's, whose nodes are
/// the events.
Model parse_dot_model(const std::string& text, const std::string& file);

}  // namespace heddle
