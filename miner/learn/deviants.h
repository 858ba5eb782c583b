#pragma once

#include <map>

#include "learn/sample.h"

namespace heddle {

/// For each deviant trace, the position of its odd event; its length for an odd end.
using Deviants = std::map<TraceId, std::size_t>;

/// The few traces that lack an opener, or have one after their start, or an event after a closer.
Deviants find_strays(const Corpus& corpus);

/// The traces that take an edge of `dfa` far more rarely than its symbol's rate elsewhere would
/// have it. `dfa` allows the first piece of every trace. An edge's count is raised to
/// `repeat_power`, since what is done again is less likely a slip.
Deviants find_deviants(const Dfa& dfa, const Corpus& corpus, const Sample& sample,
                       double repeat_power);

/// Where the first piece of `trace` leaves `dfa`, if it does.
std::optional<std::size_t> find_departure(const Dfa& dfa, TraceView trace);

/// The corpus without the deviants. Its order and its alphabet stay.
Corpus without(const Corpus& corpus, const Deviants& deviants);

}  // namespace heddle
