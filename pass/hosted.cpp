// Turns `result = f(object, mode)` into
//
//   token = 0;
//   if (module.first_site != kOff) token = heddle_enter(&module, site | label(mode), object, ...);
//   result = f(object, mode);
//   if (token != 0) heddle_leave(token, object, outcome(result));
//
// with a second `heddle_leave` on the path of an exception. A constructor registers the module.

#include "pass/hosted.h"

#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "pass/fields.h"
#include "pass/prober.h"
#include "pass/values.h"
#include "runtime/wire.h"

namespace heddle::pass {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;
using Kind = api::ObjectSource::Kind;

std::uint32_t traits_of(const Entry& entry) {
  namespace trait = wire::trait;
  const auto hash = static_cast<std::uint32_t>(llvm::xxh3_64bits(entry.protocol->name));
  return (hash & trait::kProtocolMask) | (entry.call->creates() ? trait::kCreates : 0) |
         (entry.call->may_destroy() ? trait::kDestroys : 0) |
         (entry.call->role == api::Role::kLock || entry.call->role == api::Role::kUnlock
              ? trait::kLocks
              : 0) |
         (entry.call->nested ? trait::kKeptWhenNested : 0) |
         (entry.protocol->has_create() ? trait::kHasCreate : 0);
}

class HostedProber final : public Prober {
 public:
  HostedProber(llvm::Module& module, std::size_t site_count, const std::string& catalog)
      : Prober(module) {
    llvm::Constant* const fields = llvm::ConstantStruct::getAnon(
        {builder_.getInt32(wire::kUnregistered),
         builder_.getInt32(static_cast<std::uint32_t>(site_count)),
         builder_.CreateGlobalString(catalog, "heddle.catalog", 0, &module),
         builder_.getInt64(catalog.size())});
    descriptor_ =
        new llvm::GlobalVariable(module, fields->getType(), false,
                                 llvm::GlobalValue::InternalLinkage, fields, "heddle.module");
    llvm::Function* const constructor = llvm::createSanitizerCtor(module, "heddle.register");
    builder_.SetInsertPoint(constructor->getEntryBlock().getTerminator());
    call_runtime("register", builder_.getVoidTy(), {descriptor_});
    llvm::appendToGlobalCtors(module, constructor, 1);
  }

 private:
  void resume_after(llvm::CallBase& call) override {
    const llvm::Function* const callee = call.getCalledFunction();
    const bool is_vfork = callee != nullptr && callee->getName() == "vfork";
    const auto resume_at = [&](Instruction* place, bool may_be_child) {
      move_to(place);
      continue_if(is_on());
      Value* const in_child = may_be_child ? builder_.CreateIsNull(&call) : builder_.getFalse();
      call_runtime("resume", builder_.getVoidTy(),
                   {builder_.CreateZExt(in_child, builder_.getInt32Ty())});
    };
    // The child cannot be muted unless the parent has a ring.
    if (is_vfork) resume_at(&call, false);
    resume_at(after_return(call), is_vfork);
  }

  Value* call_runtime(llvm::StringRef name, llvm::Type* result, llvm::ArrayRef<Value*> arguments) {
    return call_probe("heddle_" + name + "_v" + llvm::Twine(wire::kVersion), result, arguments);
  }

  void call_leave(Value* token, Value* object, Value* outcome) {
    call_runtime("leave", builder_.getVoidTy(), {token, object, outcome});
  }

  Value* is_on() {
    llvm::LoadInst* const first_site =
        load_unchecked(builder_.getInt32Ty(), descriptor_, llvm::Align(4));
    first_site->setAtomic(llvm::AtomicOrdering::Monotonic);
    return builder_.CreateICmpNE(first_site, builder_.getInt32(wire::kOff));
  }

  Entered enter(const Site& site, llvm::CallBase& call, std::uint64_t number) override {
    move_to(&call);
    BasicBlock* const before = continue_if(is_on());
    Value* const object = site.entry.call->object.kind == Kind::kThread
                              ? call_runtime("thread", builder_.getInt64Ty(), {})
                              : object_before(site, call);
    if (site.entry.call->may_destroy() && !site.entry.protocol->fields.empty()) {
      call_runtime("expel", builder_.getVoidTy(), {object});
    }
    Value* word = builder_.getInt64(number << wire::kSiteShift);
    if (site.entry.call->label) {
      Value* const code = label_code(site, call);
      word = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(code, builder_.getInt64Ty()), wire::kLabelShift),
          word);
    }
    Value* const token =
        call_runtime("enter", builder_.getInt64Ty(),
                     {descriptor_, word, object, builder_.getInt32(traits_of(site.entry))});
    return {join(before, token, builder_.getInt64(0)), join(before, object, no_object())};
  }

  void leave_by_throw(const Site& site, Entered entered) override {
    continue_if(builder_.CreateIsNotNull(entered.token));
    call_leave(entered.token, entered.object,
               builder_.getInt32(site.entry.call->role == api::Role::kLock ? wire::code::kUnfinished
                                                                           : wire::code::kThrow));
  }

  void leave(const Site& site, Entered entered, llvm::CallBase& call) override {
    const api::Call& described = *site.entry.call;
    continue_if(builder_.CreateIsNotNull(entered.token));
    Value* const outcome = outcome_code(site, call);
    Value* const object = object_after(site, call, entered.object, outcome);
    const auto send = [&](Value* value) {
      call_runtime("value", builder_.getVoidTy(), {entered.token, object, value});
    };
    if (!site.fields.empty()) sample(site, entered.token, object, outcome);
    if (described.parent) send(emit_handle(builder_, call.getArgOperand(site.parent_operand)));
    if (const auto& clock = site.entry.protocol->clock) {
      send(clock->getter.empty()
               ? call_runtime("now", builder_.getInt64Ty(), {})
               : builder_.CreateSExt(read_ticks(*site.entry.protocol), builder_.getInt64Ty()));
    }
    call_leave(entered.token, object, outcome);
  }

  void sample(const Site& site, Value* token, Value* object, Value* outcome) {
    const api::Call& described = *site.entry.call;
    const bool creates = described.creates();
    if (creates)
      object = builder_.CreateSelect(emit_role_applies(builder_, described, outcome), object,
                                     no_object());
    Instruction* const rest = &*builder_.GetInsertPoint();
    constexpr std::size_t kHeadWords = offsetof(wire::Sample, values) / sizeof(std::int64_t);
    Value* const words = llvm::IRBuilder<>(&rest->getFunction()->getEntryBlock().front())
                             .CreateAlloca(llvm::ArrayType::get(builder_.getInt64Ty(),
                                                                kHeadWords + site.fields.size()));
    continue_if(builder_.CreateIsNotNull(call_runtime(
        "pin", builder_.getInt32Ty(), {words, object, builder_.getInt32(creates ? 1 : 0)})));
    Value* const handle = site.handle_type->isPointerTy()
                              ? builder_.CreateIntToPtr(object, site.handle_type)
                              : builder_.CreateTrunc(object, site.handle_type);
    for (std::size_t i = 0; i < site.fields.size(); ++i) {
      builder_.CreateStore(
          emit_field(builder_, site.fields[i], handle),
          builder_.CreateConstGEP1_64(builder_.getInt64Ty(), words, kHeadWords + i));
    }
    call_runtime(
        "sample", builder_.getVoidTy(),
        {words, builder_.getInt32(static_cast<std::uint32_t>(site.fields.size())), token, object});
    move_to(rest);
  }

  llvm::GlobalVariable* descriptor_;
};

}  // namespace

void emit_hosted_probes(llvm::Module& module, const Plan& plan, const std::string& catalog) {
  HostedProber(module, plan.sites.size(), catalog).emit(plan);
}

}  // namespace heddle::pass
