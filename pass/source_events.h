#pragma once

#include <llvm/IR/Module.h>

#include "api/description.h"

namespace heddle::pass {

/// Turns each HEDDLE_EVENT() into a call of an empty function, and describes that function.
void describe_source_events(llvm::Module& module, api::Description& description);

}  // namespace heddle::pass
