#pragma once

#include "model/model.h"

namespace heddle {

/// Reads a model in the format that its ending names. A model that does not name its protocol is
/// named after its file.
Model read_model(const std::string& path);

/// ".json" for "a/b.JSON" and for "a/b.json.gz".
std::string format_of(const std::string& path);

/// "b" for "a/b.traces.gz".
std::string stem_of(const std::string& path);

}  // namespace heddle
