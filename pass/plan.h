#pragma once

#include <llvm/IR/InstrTypes.h>

#include <vector>

#include "pass/match.h"

namespace heddle::pass {

/// One probe to emit: an entry of the description at a call, with its operands found and checked.
struct Site {
  Entry entry;
  llvm::CallBase* call;
  // Positions, not values: probing one call can replace the instruction that feeds another.
  unsigned object_operand = 0;  ///< For `this`, `argN` and `*argN`.
  unsigned label_operand = 0;
  unsigned parent_operand = 0;
  llvm::Type* handle_type = nullptr;  ///< Null for a global or a thread.
  std::vector<api::Field> fields;     ///< To sample after the call.
  std::optional<api::Field> label_field;

  llvm::Value* object_argument() const { return call->getArgOperand(object_operand); }
};

struct Plan {
  std::vector<Site> sites;
  /// Calls such as `setjmp` and `vfork`, after which the runtime must know where it stands.
  std::vector<llvm::CallBase*> returning_twice;
};

/// Turns each indirect call that may reach a described function whose address this module takes
/// into a test of the target and a direct call.
void expose_indirect_calls(llvm::Module& module, const Matches& matches);

/// Drops the bodies that clang lends for inlining only when it optimises, if they make described
/// calls. Those calls would be seen at -O2 and not at -O0.
void drop_lent_bodies(llvm::Module& module, Matches& matches);

/// Changes nothing. Throws where the description does not fit a function.
Plan plan_probes(llvm::Module& module, const Matches& matches);

}  // namespace heddle::pass
