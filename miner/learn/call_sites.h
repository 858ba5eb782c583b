#pragma once

#include "learn/sample.h"

namespace heddle {

// Most programs make their calls in a fixed order, and runs differ only in how often loops turn.
// The shortest description of such traces is the programs' control flow, and not the protocol.

/// Whether the states of `habits` are places in several clients' code.
bool is_control_flow(const Dfa& habits, const Corpus& corpus, const Sample& sample);

/// The sample in which each edge of `flow` weighs about as much as the one choice of its
/// programmer.
Sample by_call_site(Sample sample, const Dfa& flow);

/// The sample by which absences and deviants are judged.
Sample for_judging(Sample sample, const std::optional<Dfa>& flow);

}  // namespace heddle
