#pragma once

#include "model/model.h"

namespace heddle {

/// The model with the edges or the end that it lacks for `trace`, and without the rules that those
/// break. `trace` ends in "..." unless its object ended there.
Model amend(const Model& model, std::span<const std::string> trace);

/// The same for a spec, whose text stays: edges are added below it, and the rules that the trace
/// breaks become comments.
std::string amend_text(const std::string& text, std::span<const std::string> trace);

}  // namespace heddle
