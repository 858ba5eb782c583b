#pragma once

#include "pass/plan.h"

namespace heddle::pass {

/// Whether `emit_probes` has run on this module, perhaps in an earlier compilation.
bool is_instrumented(const llvm::Module& module);

void emit_probes(llvm::Module& module, const Plan& plan, const std::string& catalog);

}  // namespace heddle::pass
