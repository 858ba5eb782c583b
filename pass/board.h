#pragma once

#include "pass/feed.h"

namespace heddle::pass {

/// The probes for a target with no OS. They record, or else feed the monitors if there are any.
void emit_board_probes(llvm::Module& module, const api::Description& description, const Plan& plan,
                       const std::string& catalog, std::span<const Feed> feeds);

}  // namespace heddle::pass
