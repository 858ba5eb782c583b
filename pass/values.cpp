#include "pass/values.h"

#include "runtime/wire.h"

namespace heddle::pass {
namespace {

static_assert(api::Naming::kMaxValues + 1 <= wire::code::kMaxNames);

llvm::Value* emit_integer(llvm::IRBuilder<>& builder, llvm::Value* value) {
  if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (value->getType()->isIntegerTy(1)) return builder.CreateZExt(value, builder.getInt8Ty());
  return value;
}

llvm::Value* emit_unnamed_code(llvm::IRBuilder<>& builder, llvm::Value* integer) {
  namespace code = wire::code;
  llvm::Value* const offset = builder.CreateAdd(builder.CreateSExt(integer, builder.getInt64Ty()),
                                                builder.getInt64(-code::kSmallest));
  llvm::Value* const small = builder.CreateAdd(builder.CreateTrunc(offset, builder.getInt32Ty()),
                                               builder.getInt32(code::kFirstSmall));
  return builder.CreateSelect(
      builder.CreateICmpULT(offset, builder.getInt64(256 - code::kFirstSmall)), small,
      builder.getInt32(code::kOther));
}

llvm::Value* emit_table_code(llvm::IRBuilder<>& builder, const api::Naming& naming,
                             llvm::Value* integer) {
  const unsigned bits = integer->getType()->getIntegerBitWidth();
  const auto count = static_cast<std::uint32_t>(naming.values.size());
  llvm::Value* code =
      naming.names_others() ? builder.getInt32(count) : emit_unnamed_code(builder, integer);
  for (std::uint32_t i = 0; i < count; ++i) {
    // IR has no signedness, so a value matches under either reading of its bits.
    const auto value = static_cast<std::uint64_t>(naming.values[i]);
    if (!llvm::isIntN(bits, naming.values[i]) && !llvm::isUIntN(bits, value)) continue;
    code = builder.CreateSelect(builder.CreateICmpEQ(integer, builder.getIntN(bits, value)),
                                builder.getInt32(i), code);
  }
  return code;
}

}  // namespace

llvm::Value* emit_handle(llvm::IRBuilder<>& builder, llvm::Value* value) {
  llvm::Value* const wide = builder.CreateSExt(emit_integer(builder, value), builder.getInt64Ty());
  if (!value->getType()->isPointerTy()) return wide;
  return builder.CreateSelect(builder.CreateIsNull(value), builder.getInt64(wire::kNoObject), wide);
}

llvm::Value* emit_code(llvm::IRBuilder<>& builder, const api::Naming& naming, llvm::Value* value) {
  using Kind = api::Naming::Kind;
  llvm::Value* const integer = emit_integer(builder, value);
  if (naming.kind == Kind::kTable) return emit_table_code(builder, naming, integer);
  llvm::Value* const second =
      naming.kind == Kind::kZero ? builder.CreateIsNotNull(integer) : builder.CreateIsNull(integer);
  llvm::Value* const code = builder.CreateZExt(second, builder.getInt32Ty());
  if (naming.kind != Kind::kSign) return code;
  return builder.CreateSelect(builder.CreateIsNeg(integer), builder.getInt32(2), code);
}

llvm::Value* emit_role_applies(llvm::IRBuilder<>& builder, const api::Call& call,
                               llvm::Value* code) {
  if (!call.when || !call.outcome) return builder.getTrue();
  llvm::Value* applies = builder.getFalse();
  for (std::uint32_t i = 0; i < call.outcome->names.size(); ++i) {
    if (llvm::is_contained(*call.when, call.outcome->names[i])) {
      applies = builder.CreateOr(builder.CreateICmpEQ(code, builder.getInt32(i)), applies);
    }
  }
  return applies;
}

}  // namespace heddle::pass
