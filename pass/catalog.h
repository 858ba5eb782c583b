#pragma once

#include "pass/plan.h"

namespace heddle::pass {

/// The line of JSON that tells the collector what a module's sites mean:
///
///   {"protocols": [{"name", "foreign", "creates", "functions", "hashes"}],
///    "calls": [{"protocol", "function", "event", "pure", "role", "fields": [[name, kind]],
///               "labels"?, "outcomes"?, "when"?, "again"?, "inherited"?, "has_parent"?}],
///    "sites": [[call, file, line, column, enclosing function]], "strings": [...]}
///
/// "protocol", call, file and enclosing function are positions in the lists.
std::string write_catalog(const api::Description& description, const std::vector<Site>& sites);

}  // namespace heddle::pass
