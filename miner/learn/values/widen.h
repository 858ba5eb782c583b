#pragma once

#include "learn/sample.h"

namespace heddle {

/// From few distinct traces, the calls alone show little more than the paths of a few clients. So
/// of what `dfa` lacks only what many traces agree on stays barred, and the values decide the rest.
/// `dfa` allows all of the corpus.
Dfa widen_by_values(const Dfa& dfa, const Corpus& corpus, const Sample& sample, const Roles& roles);

}  // namespace heddle
