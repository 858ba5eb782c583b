#include "pass/fields.h"

#include <dlfcn.h>
#include <llvm/IR/Module.h>

#include "pass/frontend/questions.h"

namespace heddle::pass {
namespace {

using Kind = api::Field::Kind;

void check_getter(const api::Field& field, const llvm::Module& module,
                  const llvm::Type* handle_type) {
  const llvm::Function* const getter = module.getFunction(field.getter);
  if (getter == nullptr) return;
  const llvm::Type* const result = getter->getReturnType();
  const bool fits =
      field.layout.kind == Kind::kPointer ? result->isPointerTy() : result->isIntegerTy();
  if (!fits || getter->arg_size() != 1 || getter->getArg(0)->getType() != handle_type) {
    throw Error(field.where,
                "the getter '{}' must take just the object, and return the field's type",
                field.getter);
  }
}

void find_member(const api::Call& call, api::Field& field) {
  const auto find = reinterpret_cast<MemberFinder>(dlsym(RTLD_DEFAULT, kMemberFinderName));
  if (find == nullptr)
    throw Error(field.where, "the description has changed: run 'heddle flags' again");
  find(call, field);
}

llvm::Value* call_getter(llvm::IRBuilder<>& builder, const api::Field& field, llvm::Value* handle,
                         llvm::Type* type) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Function* const known = module.getFunction(field.getter);
  llvm::CallInst* const call = builder.CreateCall(
      known != nullptr ? known : module.getOrInsertFunction(field.getter, type, handle->getType()),
      {handle});
  if (known != nullptr) call->setCallingConv(known->getCallingConv());
  return call;
}

}  // namespace

std::vector<api::Field> bind_fields(const api::Protocol& protocol, const api::Call& call,
                                    const llvm::Module& module, const llvm::Type* handle_type) {
  std::vector<api::Field> fields = protocol.fields;
  for (api::Field& field : fields) {
    if (!field.getter.empty()) {
      check_getter(field, module, handle_type);
    } else if (!handle_type->isPointerTy()) {
      throw Error(field.where, "the object of '{}' is not a pointer, so '{}' needs a getter",
                  call.function, field.name);
    } else if (!field.member.empty()) {
      find_member(call, field);
    }
  }
  return fields;
}

api::Field bind_label(api::Call call) {
  api::Field field = *call.label->field;
  call.object = call.label->source;
  find_member(call, field);
  return field;
}

llvm::Value* emit_field(llvm::IRBuilder<>& builder, const api::Field& field, llvm::Value* handle) {
  const auto [offset_bits, bits, kind] = field.layout;
  const auto shift = static_cast<unsigned>(offset_bits % 8);
  llvm::Type* const type =
      kind == Kind::kPointer
          ? static_cast<llvm::Type*>(builder.getPtrTy())
          : builder.getIntNTy(static_cast<unsigned>(llvm::alignTo(shift + bits, 8)));
  llvm::Value* value = nullptr;
  if (field.getter.empty()) {
    // Volatile, frozen and unchecked: the field may be uninitialised, or another thread's to write.
    llvm::LoadInst* const load = builder.CreateAlignedLoad(
        type, builder.CreateConstGEP1_64(builder.getInt8Ty(), handle, offset_bits / 8),
        llvm::Align(1), true);
    load->setNoSanitizeMetadata();
    value = builder.CreateFreeze(load);
    if (kind != Kind::kPointer)
      value = builder.CreateTrunc(builder.CreateLShr(value, shift), builder.getIntNTy(bits));
  } else {
    value = call_getter(builder, field, handle, type);
  }
  if (kind == Kind::kPointer || kind == Kind::kBoolean) value = builder.CreateIsNotNull(value);
  return builder.CreateIntCast(value, builder.getInt64Ty(), kind == Kind::kSigned);
}

}  // namespace heddle::pass
