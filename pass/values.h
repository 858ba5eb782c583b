#pragma once

// IR that turns the program's values into the fields of a record.

#include <llvm/IR/IRBuilder.h>

#include "api/description.h"

namespace heddle::pass {

/// A pointer or an integer handle as an i64, with `kNoObject` for null.
llvm::Value* emit_handle(llvm::IRBuilder<>& builder, llvm::Value* value);

/// The i32 code under which `naming` files `value`.
llvm::Value* emit_code(llvm::IRBuilder<>& builder, const api::Naming& naming, llvm::Value* value);

/// Whether the call's role applies with the outcome `code`.
llvm::Value* emit_role_applies(llvm::IRBuilder<>& builder, const api::Call& call,
                               llvm::Value* code);

}  // namespace heddle::pass
