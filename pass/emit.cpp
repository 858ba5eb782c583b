// Turns `result = f(object, mode)` into
//
//   token = 0;
//   if (module.first_site != kOff) token = heddle_enter(&module, site | label(mode), object, ...);
//   result = f(object, mode);
//   if (token != 0) heddle_leave(token, object, outcome(result));
//
// with a second `heddle_leave` on the path of an exception. A constructor registers the module.

#include "pass/emit.h"

#include <llvm/IR/EHPersonalities.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "pass/fields.h"
#include "pass/values.h"
#include "runtime/wire.h"

namespace heddle::pass {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;
using Kind = api::ObjectSource::Kind;

constexpr llvm::StringRef kMark = "heddle.instrumented";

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

/// A create's out-parameter is filled by the call; any other may be cleared by it.
bool object_comes_after(const api::Call& call) {
  return call.object.kind == Kind::kReturn ||
         (call.object.kind == Kind::kThroughArgument && call.creates());
}

/// The first place that runs only after `call` has returned.
Instruction* after_return(llvm::CallBase& call) {
  auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr) return call.getNextNode();
  return llvm::SplitBlockPredecessors(invoke->getNormalDest(), {invoke->getParent()}, ".returned")
      ->getTerminator();
}

/// The first place that runs only after an exception has left `call`, or null if none can.
/// A plain call is replaced by an invoke.
Instruction* after_throw(llvm::CallBase*& call) {
  if (auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(call)) {
    return llvm::SplitBlockPredecessors(invoke->getUnwindDest(), {invoke->getParent()}, ".threw")
        ->getTerminator();
  }
  llvm::Function& function = *call->getFunction();
  if (call->doesNotThrow() || function.doesNotThrow()) return nullptr;

  llvm::Module& module = *function.getParent();
  llvm::IRBuilder<> builder(BasicBlock::Create(module.getContext(), "heddle.threw", &function));
  if (!function.hasPersonalityFn()) {
    // The inliner joins only functions with the same personality.
    const bool is_cxx = llvm::any_of(module, [](const llvm::Function& other) {
      return other.getName() == "__gxx_personality_v0";
    });
    const auto kind = is_cxx ? llvm::EHPersonality::GNU_CXX : llvm::EHPersonality::GNU_C;
    function.setPersonalityFn(llvm::cast<llvm::Constant>(
        module
            .getOrInsertFunction(llvm::getEHPersonalityName(kind),
                                 llvm::FunctionType::get(builder.getInt32Ty(), true))
            .getCallee()));
  }
  llvm::LandingPadInst* const pad =
      builder.CreateLandingPad(llvm::StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0);
  pad->setCleanup(true);
  Instruction* const resume = builder.CreateResume(pad);
  BasicBlock* const block = call->getParent();
  llvm::changeToInvokeAndSplitBasicBlock(llvm::cast<llvm::CallInst>(call), pad->getParent());
  call = llvm::cast<llvm::CallBase>(block->getTerminator());
  return resume;
}

class Emitter {
 public:
  Emitter(llvm::Module& module, std::size_t site_count, const std::string& catalog)
      : module_(module), builder_(module.getContext()) {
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

  /// `sites` are all at one call, and the first is the module's number `first`.
  void probe(llvm::ArrayRef<Site> sites, std::uint64_t first) {
    llvm::CallBase* call = sites.front().call;
    // A probe cannot follow a tail call, so the call loses that promise.
    if (auto* const plain = llvm::dyn_cast<llvm::CallInst>(call)) {
      plain->setTailCallKind(llvm::CallInst::TCK_None);
    }
    location_ = call->getDebugLoc();
    Instruction* const threw = after_throw(call);
    Instruction* const returned = after_return(*call);

    llvm::SmallVector<Entered, 2> entered;
    for (const Site& site : sites) {
      entered.push_back(enter(site, *call, first + entered.size()));
      if (site.entry.call->role == api::Role::kUnlock) leave(site, entered.back(), *call, call);
    }
    for (std::size_t i = sites.size(); i-- > 0;) {
      const api::Role role = sites[i].entry.call->role;
      if (role == api::Role::kUnlock) continue;
      leave(sites[i], entered[i], *call, returned);
      if (threw == nullptr) continue;
      continue_if(move_to(threw).CreateIsNotNull(entered[i].token));
      call_leave(entered[i].token, entered[i].object,
                 builder_.getInt32(role == api::Role::kLock ? wire::code::kUnfinished
                                                            : wire::code::kThrow));
    }
  }

  void resume_after(llvm::CallBase& call) {
    const llvm::Function* const callee = call.getCalledFunction();
    const bool is_vfork = callee != nullptr && callee->getName() == "vfork";
    const auto resume_at = [&](Instruction* place, bool may_be_child) {
      move_to(place);
      continue_if(is_on());
      Value* const in_child = may_be_child ? builder_.CreateIsNull(&call) : builder_.getFalse();
      call_runtime("resume", builder_.getVoidTy(),
                   {builder_.CreateZExt(in_child, builder_.getInt32Ty())});
    };
    location_ = call.getDebugLoc();
    // The child cannot be muted unless the parent has a ring.
    if (is_vfork) resume_at(&call, false);
    resume_at(after_return(call), is_vfork);
  }

 private:
  struct Entered {
    Value* token;
    Value* object;
  };

  llvm::IRBuilder<>& move_to(Instruction* place) {
    builder_.SetInsertPoint(place);
    builder_.SetCurrentDebugLocation(location_);
    return builder_;
  }

  /// Continues in a new block that runs only if `condition` holds. Returns the block before it.
  BasicBlock* continue_if(Value* condition) {
    BasicBlock* const before = builder_.GetInsertBlock();
    move_to(llvm::SplitBlockAndInsertIfThen(condition, builder_.GetInsertPoint(), false));
    return before;
  }

  /// `value` after the block that `continue_if` opened, or `otherwise` if that was skipped.
  Value* join(BasicBlock* before, Value* value, Value* otherwise) {
    BasicBlock* const inside = builder_.GetInsertBlock();
    BasicBlock* const after = inside->getSingleSuccessor();
    llvm::PHINode* const phi = llvm::PHINode::Create(value->getType(), 2, "", after->begin());
    phi->addIncoming(value, inside);
    phi->addIncoming(otherwise, before);
    return phi;
  }

  Value* call_runtime(llvm::StringRef name, llvm::Type* result, llvm::ArrayRef<Value*> arguments) {
    llvm::SmallVector<llvm::Type*, 4> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    llvm::FunctionCallee callee =
        module_.getOrInsertFunction(("heddle_" + name + "_v" + llvm::Twine(wire::kVersion)).str(),
                                    llvm::FunctionType::get(result, types, false));
    auto* const function = llvm::cast<llvm::Function>(callee.getCallee());
    function->setVisibility(llvm::GlobalValue::HiddenVisibility);
    function->setDoesNotThrow();
    llvm::CallInst* const call = builder_.CreateCall(callee, arguments);
    // The probes recognise a call by the frame that they are called from.
    call->setTailCallKind(llvm::CallInst::TCK_NoTail);
    return call;
  }

  void call_leave(Value* token, Value* object, Value* outcome) {
    call_runtime("leave", builder_.getVoidTy(), {token, object, outcome});
  }

  llvm::LoadInst* load_unchecked(llvm::Type* type, Value* pointer, llvm::Align alignment) {
    llvm::LoadInst* const load = builder_.CreateAlignedLoad(type, pointer, alignment);
    load->setNoSanitizeMetadata();
    return load;
  }

  Value* is_on() {
    llvm::LoadInst* const first_site =
        load_unchecked(builder_.getInt32Ty(), descriptor_, llvm::Align(4));
    first_site->setAtomic(llvm::AtomicOrdering::Monotonic);
    return builder_.CreateICmpNE(first_site, builder_.getInt32(wire::kOff));
  }

  Value* no_object() { return builder_.getInt64(wire::kNoObject); }

  /// `*argN`, read only if `wanted` holds and the pointer is not null.
  Value* load_handle(const Site& site, Value* pointer, Value* wanted) {
    BasicBlock* const before =
        continue_if(builder_.CreateAnd(builder_.CreateIsNotNull(pointer), wanted));
    Value* const element =
        builder_.CreateConstGEP1_32(site.handle_type, pointer, site.entry.call->object.element);
    Value* const loaded = load_unchecked(site.handle_type, element, llvm::Align(1));
    Value* const handle =
        join(before, emit_handle(builder_, builder_.CreateFreeze(loaded)), no_object());
    move_to(builder_.GetInsertBlock()->getSingleSuccessor()->getTerminator());
    return handle;
  }

  Value* object_before(const Site& site, const llvm::CallBase& call) {
    const Kind kind = site.entry.call->object.kind;
    if (object_comes_after(*site.entry.call)) return no_object();
    if (kind == Kind::kGlobal) return builder_.getInt64(0);
    if (kind == Kind::kThread) return call_runtime("thread", builder_.getInt64Ty(), {});
    Value* const argument = call.getArgOperand(site.object_operand);
    if (kind == Kind::kThis)
      return builder_.CreateSub(builder_.CreatePtrToInt(argument, builder_.getInt64Ty()),
                                builder_.getInt64(site.entry.call->offset.value_or(0)));
    return kind == Kind::kArgument ? emit_handle(builder_, argument)
                                   : load_handle(site, argument, builder_.getTrue());
  }

  Entered enter(const Site& site, llvm::CallBase& call, std::uint64_t number) {
    move_to(&call);
    BasicBlock* const before = continue_if(is_on());
    Value* const object = object_before(site, call);
    if (site.entry.call->may_destroy() && !site.entry.protocol->fields.empty()) {
      call_runtime("expel", builder_.getVoidTy(), {object});
    }
    Value* word = builder_.getInt64(number << wire::kSiteShift);
    if (const auto& label = site.entry.call->label) {
      Value* const code =
          emit_code(builder_, label->naming, call.getArgOperand(site.label_operand));
      word = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(code, builder_.getInt64Ty()), wire::kLabelShift),
          word);
    }
    Value* const token =
        call_runtime("enter", builder_.getInt64Ty(),
                     {descriptor_, word, object, builder_.getInt32(traits_of(site.entry))});
    return {join(before, token, builder_.getInt64(0)), join(before, object, no_object())};
  }

  void leave(const Site& site, Entered entered, llvm::CallBase& call, Instruction* place) {
    const api::Call& described = *site.entry.call;
    continue_if(move_to(place).CreateIsNotNull(entered.token));
    Value* const outcome =
        described.outcome ? emit_code(builder_, *described.outcome, &call) : builder_.getInt32(0);
    Value* object = entered.object;
    if (described.object.kind == Kind::kReturn) {
      object = emit_handle(builder_, &call);
    } else if (object_comes_after(described)) {
      object = load_handle(site, call.getArgOperand(site.object_operand),
                           emit_role_applies(builder_, described, outcome));
    }
    // A lock that was not taken may be another thread's in any state.
    if (described.role == api::Role::kLock)
      object = builder_.CreateSelect(emit_role_applies(builder_, described, outcome), object,
                                     no_object());
    if (!site.fields.empty()) sample(site, entered.token, object, outcome);
    if (described.parent)
      call_runtime(
          "parent", builder_.getVoidTy(),
          {entered.token, object, emit_handle(builder_, call.getArgOperand(site.parent_operand))});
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

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::GlobalVariable* descriptor_;
  llvm::DebugLoc location_;
};

}  // namespace

bool is_instrumented(const llvm::Module& module) {
  return module.getNamedMetadata(kMark) != nullptr;
}

void emit_probes(llvm::Module& module, const Plan& plan, const std::string& catalog) {
  module.getOrInsertNamedMetadata(kMark)->addOperand(llvm::MDNode::get(module.getContext(), {}));
  Emitter emitter(module, plan.sites.size(), catalog);
  for (llvm::CallBase* call : plan.returning_twice) emitter.resume_after(*call);
  for (llvm::ArrayRef<Site> rest = plan.sites; !rest.empty();) {
    const auto same_call =
        rest.take_while([&](const Site& site) { return site.call == rest.front().call; });
    emitter.probe(same_call, plan.sites.size() - rest.size());
    rest = rest.drop_front(same_call.size());
  }
}

}  // namespace heddle::pass
