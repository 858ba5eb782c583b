#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "api/description.h"

namespace heddle::pass {

/// One entry of the description.
struct Entry {
  const api::Protocol* protocol;
  const api::Call* call;
};

struct Match {
  llvm::SmallVector<Entry, 1> entries;
  /// Positions of the arguments that _FORTIFY_SOURCE added, which the source does not count.
  llvm::SmallVector<unsigned, 2> added_arguments;
  bool is_method = false;
};

struct Matches {
  llvm::DenseMap<const llvm::Function*, Match> functions;
  /// Calls of a described virtual method, whichever override they reach.
  llvm::DenseMap<const llvm::CallBase*, Match> virtual_calls;
};

/// What the description names in the module, under whatever symbol the headers gave it.
Matches match_functions(const llvm::Module& module, const api::Description& description);

/// A function's name as its source spells it.
std::string source_name(const llvm::Function& function);

}  // namespace heddle::pass
