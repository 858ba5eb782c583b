#include "pass/prober.h"

#include <llvm/IR/EHPersonalities.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "pass/fields.h"
#include "pass/values.h"
#include "runtime/wire.h"

namespace heddle::pass {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;
using Kind = api::ObjectSource::Kind;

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

}  // namespace

bool object_comes_after(const api::Call& call) {
  return call.object.kind == Kind::kReturn ||
         (call.object.kind == Kind::kThroughArgument && call.creates());
}

Instruction* Prober::after_return(llvm::CallBase& call) {
  auto* const invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr) return call.getNextNode();
  return llvm::SplitBlockPredecessors(invoke->getNormalDest(), {invoke->getParent()}, ".returned")
      ->getTerminator();
}

void Prober::emit(const Plan& plan) {
  for (llvm::CallBase* call : plan.returning_twice) {
    location_ = call->getDebugLoc();
    resume_after(*call);
  }
  for (llvm::ArrayRef<Site> rest = plan.sites; !rest.empty();) {
    const auto same_call =
        rest.take_while([&](const Site& site) { return site.call == rest.front().call; });
    probe(same_call, plan.sites.size() - rest.size());
    rest = rest.drop_front(same_call.size());
  }
}

/// `sites` are all at one call, and the first is the module's number `first`.
void Prober::probe(llvm::ArrayRef<Site> sites, std::uint64_t first) {
  llvm::CallBase* call = sites.front().call;
  // A probe cannot follow a tail call, so the call loses that promise.
  if (auto* const plain = llvm::dyn_cast<llvm::CallInst>(call))
    plain->setTailCallKind(llvm::CallInst::TCK_None);
  location_ = call->getDebugLoc();
  Instruction* const threw = after_throw(call);
  Instruction* const returned = after_return(*call);

  llvm::SmallVector<Entered, 2> entered;
  for (const Site& site : sites) {
    move_to(call);
    entered.push_back(enter(site, *call, first + entered.size()));
    move_to(call);
    if (site.entry.call->role == api::Role::kUnlock) leave(site, entered.back(), *call);
  }
  for (std::size_t i = sites.size(); i-- > 0;) {
    if (sites[i].entry.call->role == api::Role::kUnlock) continue;
    move_to(returned);
    leave(sites[i], entered[i], *call);
    if (threw == nullptr) continue;
    move_to(threw);
    leave_by_throw(sites[i], entered[i]);
  }
}

llvm::IRBuilder<>& Prober::move_to(Instruction* place) {
  builder_.SetInsertPoint(place);
  builder_.SetCurrentDebugLocation(location_);
  return builder_;
}

BasicBlock* Prober::continue_if(Value* condition) {
  BasicBlock* const before = builder_.GetInsertBlock();
  move_to(llvm::SplitBlockAndInsertIfThen(condition, builder_.GetInsertPoint(), false));
  return before;
}

Value* Prober::join(BasicBlock* before, Value* value, Value* otherwise) {
  BasicBlock* const inside = builder_.GetInsertBlock();
  llvm::PHINode* const phi =
      llvm::PHINode::Create(value->getType(), 2, "", inside->getSingleSuccessor()->begin());
  phi->addIncoming(value, inside);
  phi->addIncoming(otherwise, before);
  return phi;
}

Value* Prober::compute_if(Value* condition, llvm::function_ref<Value*()> compute,
                          Value* otherwise) {
  Instruction* const rest = &*builder_.GetInsertPoint();
  BasicBlock* const before = continue_if(condition);
  Value* const value = join(before, compute(), otherwise);
  move_to(rest);
  return value;
}

Value* Prober::call_probe(const llvm::Twine& name, llvm::Type* result,
                          llvm::ArrayRef<Value*> arguments) {
  llvm::SmallVector<llvm::Type*, 6> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  llvm::FunctionCallee callee =
      module_.getOrInsertFunction(name.str(), llvm::FunctionType::get(result, types, false));
  auto* const function = llvm::cast<llvm::Function>(callee.getCallee());
  function->setVisibility(llvm::GlobalValue::HiddenVisibility);
  function->setDoesNotThrow();
  llvm::CallInst* const call = builder_.CreateCall(callee, arguments);
  // The probes recognise a call by the frame that they are called from.
  call->setTailCallKind(llvm::CallInst::TCK_NoTail);
  return call;
}

llvm::LoadInst* Prober::load_unchecked(llvm::Type* type, Value* pointer, llvm::Align alignment) {
  llvm::LoadInst* const load = builder_.CreateAlignedLoad(type, pointer, alignment);
  load->setNoSanitizeMetadata();
  return load;
}

Value* Prober::no_object() { return builder_.getInt64(wire::kNoObject); }

/// `*argN`, read only if `wanted` holds and the pointer is not null.
Value* Prober::load_handle(const Site& site, Value* pointer, Value* wanted) {
  const auto load = [&] {
    Value* const element =
        builder_.CreateConstGEP1_32(site.handle_type, pointer, site.entry.call->object.element);
    return emit_handle(
        builder_, builder_.CreateFreeze(load_unchecked(site.handle_type, element, llvm::Align(1))));
  };
  return compute_if(builder_.CreateAnd(builder_.CreateIsNotNull(pointer), wanted), load,
                    no_object());
}

Value* Prober::object_before(const Site& site, const llvm::CallBase& call) {
  const Kind kind = site.entry.call->object.kind;
  if (object_comes_after(*site.entry.call)) return no_object();
  if (kind == Kind::kGlobal) return builder_.getInt64(0);
  Value* const argument = call.getArgOperand(site.object_operand);
  if (kind == Kind::kThis)
    return builder_.CreateSub(builder_.CreatePtrToInt(argument, builder_.getInt64Ty()),
                              builder_.getInt64(site.entry.call->offset.value_or(0)));
  return kind == Kind::kArgument ? emit_handle(builder_, argument)
                                 : load_handle(site, argument, builder_.getTrue());
}

Value* Prober::object_after(const Site& site, llvm::CallBase& call, Value* before, Value* outcome) {
  const api::Call& described = *site.entry.call;
  if (described.object.kind == Kind::kReturn) return emit_handle(builder_, &call);
  if (object_comes_after(described))
    return load_handle(site, call.getArgOperand(site.object_operand),
                       emit_role_applies(builder_, described, outcome));
  // A lock that was not taken may be another thread's in any state.
  return described.role == api::Role::kLock
             ? builder_.CreateSelect(emit_role_applies(builder_, described, outcome), before,
                                     no_object())
             : before;
}

Value* Prober::label_code(const Site& site, const llvm::CallBase& call) {
  const api::Label& label = *site.entry.call->label;
  if (!site.label_field)
    return emit_code(builder_, label.naming, call.getArgOperand(site.label_operand));
  Value* const holder =
      label.source.kind == Kind::kGlobal
          ? module_.getOrInsertGlobal(site.label_field->variable, builder_.getInt8Ty())
          : call.getArgOperand(site.label_operand);
  const auto read = [&] {
    return emit_code(builder_, label.naming, emit_field(builder_, *site.label_field, holder));
  };
  return compute_if(builder_.CreateIsNotNull(holder), read, builder_.getInt32(wire::code::kOther));
}

Value* Prober::outcome_code(const Site& site, llvm::CallBase& call) {
  const auto& outcome = site.entry.call->outcome;
  return outcome ? emit_code(builder_, *outcome, &call) : builder_.getInt32(0);
}

Value* Prober::read_ticks(const api::Protocol& protocol) {
  const std::string& getter = protocol.clock->getter;
  const llvm::Function* const known = module_.getFunction(getter);
  if (known != nullptr &&
      (!known->arg_empty() || known->getReturnType()->getScalarSizeInBits() < 32 ||
       !known->getReturnType()->isIntegerTy()))
    throw Error(protocol.where,
                "the clock '{}' must take nothing, and return an integer of 32 bits or more",
                getter);
  return builder_.CreateTrunc(
      builder_.CreateCall(module_.getOrInsertFunction(
          getter, known != nullptr ? known->getReturnType() : builder_.getInt32Ty())),
      builder_.getInt32Ty());
}

}  // namespace heddle::pass
