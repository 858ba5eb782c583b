#pragma once

#include "learn/sample.h"
#include "model/model.h"

namespace heddle {

/// Counts the edges of `dfa` in `corpus`, and judges each missing one by `sample`, which is drawn
/// from it.
Evidence gather_evidence(const Dfa& dfa, const Corpus& corpus, const Sample& sample,
                         const Roles& roles);

}  // namespace heddle
