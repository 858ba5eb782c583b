#pragma once

#include "model/diff.h"

namespace heddle {

/// Graphviz source with every event. Parallel edges are folded into one, and a state lists its own
/// self-loops.
std::string to_dot(const Model& model);

/// For reading: long lists are cut short, and an arrow that many states share is drawn once.
std::string to_svg(const Model& model);

/// The later model, with what it has gained in green and what it has lost in red.
std::string diff_to_dot(const Model& after, const ModelDiff& changes);

/// Runs Graphviz's `dot`, which keeps its layouts out of Heddle's start-up.
std::string render(const std::string& dot);

/// The classes that a state and an arrow have in the SVG.
std::string state_class(StateId state);
std::string arrow_class(StateId from, StateId to);

}  // namespace heddle
