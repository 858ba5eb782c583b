#pragma once

#include "learn/sample.h"

namespace heddle {

/// Red-blue state merging that asks what is allowed, not how often it is done. A merge is refused
/// only where one side lacks symbols that, at the other's rates, it should have shown.
Dfa learn_by_merging(const Sample& sample);

}  // namespace heddle
