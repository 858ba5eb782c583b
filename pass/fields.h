#pragma once

#include <llvm/IR/IRBuilder.h>

#include "api/description.h"

namespace heddle::pass {

/// The protocol's fields with their layouts, for a call after which they are sampled.
std::vector<api::Field> bind_fields(const api::Protocol& protocol, const api::Call& call,
                                    const llvm::Module& module, const llvm::Type* handle_type);

/// The field that the call's label reads, with its layout.
api::Field bind_label(api::Call call);

/// The field of the object that `handle` stands for, as an i64. A pointer gives only 0 or 1.
llvm::Value* emit_field(llvm::IRBuilder<>& builder, const api::Field& field, llvm::Value* handle);

}  // namespace heddle::pass
