#pragma once

#include "pass/plan.h"

namespace heddle::pass {

/// The probes for a program under Linux.
void emit_hosted_probes(llvm::Module& module, const Plan& plan, const std::string& catalog);

}  // namespace heddle::pass
