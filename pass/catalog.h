#pragma once

#include "core/alphabet.h"
#include "pass/plan.h"

namespace heddle::pass {

/// The line of JSON that tells the collector what a module's sites mean:
///
///   {"protocols": [{"name", "foreign", "creates", "functions", "hashes"}],
///    "calls": [{"protocol", "function", "event", "pure", "role", "fields": [[name, kind]],
///               "labels"?, "outcomes"?, "when"?, "again"?, "inherited"?, "has_parent"?,
///               "on_change"?, "global"?, "tick"?}],
///    "sites": [[call, file, line, column, enclosing function]], "strings": [...]}
///
/// "protocol", call, file and enclosing function are positions in the lists. "tick" is in
/// microseconds, and 0 for the monotonic clock.
std::string write_catalog(const api::Description& description, const std::vector<Site>& sites);

/// For each event's name, a hash of all that decides what its events mean.
CallHashes hashes_of(const api::Protocol& protocol);

}  // namespace heddle::pass
