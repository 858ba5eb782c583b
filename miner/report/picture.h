#pragma once

#include "model/model.h"

namespace heddle {

/// Graphviz source. Parallel edges are folded into one, and a state lists its own self-loops.
std::string to_dot(const Model& model);

/// The classes that a state and an arrow have in the SVG.
std::string state_class(StateId state);
std::string arrow_class(StateId from, StateId to);

/// Runs Graphviz's `dot`, which keeps its libraries out of Heddle's start-up.
std::string to_svg(const Model& model);

}  // namespace heddle
