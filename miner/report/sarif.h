#pragma once

#include <functional>
#include <span>

#include "monitor/finding.h"

namespace heddle {

/// SARIF 2.1.0. Files below the current folder are named from there, as code hosts want them.
std::string to_sarif(std::span<const Finding> findings,
                     const std::function<bool(const Finding&)>& fails);

}  // namespace heddle
