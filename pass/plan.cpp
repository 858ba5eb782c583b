#include "pass/plan.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

#include "pass/fields.h"

namespace heddle::pass {
namespace {

using Kind = api::ObjectSource::Kind;

llvm::Function* callee_of(const llvm::CallBase& call) {
  return llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

/// Clang passes a small struct as two loads from an unnamed pair; this is the second.
bool continues_struct(const llvm::CallBase& call, unsigned position) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(call.getArgOperand(position));
  const auto* field = load ? llvm::dyn_cast<llvm::GEPOperator>(load->getPointerOperand()) : nullptr;
  if (field == nullptr || position == 0 || call.paramHasAttr(position, llvm::Attribute::NoUndef)) {
    return false;
  }
  const auto* pair = llvm::dyn_cast<llvm::StructType>(field->getSourceElementType());
  return pair != nullptr && pair->isLiteral() && !field->hasAllZeroIndices();
}

/// The operand of each argument that the source counts.
llvm::SmallVector<unsigned, 8> source_arguments(const llvm::CallBase& call, const Match& match) {
  llvm::SmallVector<unsigned, 8> arguments;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    if (!call.paramHasAttr(i, llvm::Attribute::StructRet) && !continues_struct(call, i) &&
        !llvm::is_contained(match.added_arguments, i)) {
      arguments.push_back(i);
    }
  }
  return arguments;
}

bool is_scalar(const llvm::Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

/// The integer that `pointer` visibly points to, if it does.
llvm::Type* visible_integer(const llvm::Value* pointer) {
  llvm::Type* type = nullptr;
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(pointer))
    type = local->getAllocatedType();
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer))
    type = global->getValueType();
  if (const auto* field = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
    type = field->getResultElementType();
  }
  while (type != nullptr && type->isArrayTy()) type = type->getArrayElementType();
  return type != nullptr && type->isIntegerTy() && !type->isIntegerTy(8) ? type : nullptr;
}

/// Pointers in IR do not say what they point to. The description may; else the protocol's other
/// calls show what a handle is; else the variable does.
llvm::Type* handle_type(const Site& site, const std::vector<Site>& sites) {
  llvm::LLVMContext& context = site.call->getContext();
  if (const auto bits = site.entry.protocol->handle_bits)
    return llvm::Type::getIntNTy(context, *bits);
  for (const Site& other : sites) {
    if (other.entry.protocol != site.entry.protocol) continue;
    if (other.entry.call->object.kind == Kind::kArgument) return other.object_argument()->getType();
    if (other.entry.call->object.kind == Kind::kReturn) return other.call->getType();
  }
  llvm::Type* const integer = visible_integer(site.object_argument());
  return integer != nullptr ? integer : llvm::PointerType::getUnqual(context);
}

Site bind_site(llvm::CallBase& call, const Match& match, Entry entry) {
  const api::Call& described = *entry.call;
  auto arguments = source_arguments(call, match);
  Site site{entry, &call};
  if (match.is_method) {
    if (arguments.empty() || !call.getArgOperand(arguments[0])->getType()->isPointerTy())
      throw Error(described.where, "'{}' has no 'this'", described.function);
    site.object_operand = site.label_operand = arguments[0];
    arguments.erase(arguments.begin());
  }
  const auto argument = [&](unsigned number) {
    if (number >= arguments.size()) {
      throw Error(described.where, "'{}' has no arg{}: it is called with {} argument(s), from arg0",
                  described.function, number, arguments.size());
    }
    if (!is_scalar(call.getArgOperand(arguments[number])->getType())) {
      throw Error(described.where, "arg{} of '{}' is neither a pointer nor an integer", number,
                  described.function);
    }
    return arguments[number];
  };

  const Kind kind = described.object.kind;
  if (kind == Kind::kArgument || kind == Kind::kThroughArgument) {
    site.object_operand = argument(described.object.argument);
  }
  if (kind == Kind::kThroughArgument && !site.object_argument()->getType()->isPointerTy()) {
    throw Error(described.where, "arg{} of '{}' is not a pointer", described.object.argument,
                described.function);
  }
  if ((kind == Kind::kReturn || described.outcome) && !is_scalar(call.getType())) {
    throw Error(described.where, "'{}' returns neither a pointer nor an integer, so it has no {}",
                described.function, kind == Kind::kReturn ? "object to return" : "outcome");
  }
  if (const auto& label = described.label) {
    if (label->source.kind == Kind::kThis && !match.is_method)
      throw Error(described.where, "'{}' has no 'this'", described.function);
    if (label->source.kind == Kind::kArgument)
      site.label_operand = argument(label->source.argument);
    if (label->field) site.label_field = bind_label(described);
  }
  if (described.parent) site.parent_operand = argument(*described.parent);
  return site;
}

const Match* match_of(const llvm::CallBase& call, const Matches& matches) {
  if (const auto found = matches.virtual_calls.find(&call); found != matches.virtual_calls.end())
    return &found->second;
  const auto found = matches.functions.find(callee_of(call));
  return found != matches.functions.end() ? &found->second : nullptr;
}

/// A header's inline wrapper is probed where it is called, not where it calls the real function.
bool is_header_wrapper(const llvm::Function& function, const Matches& matches) {
  return matches.functions.contains(&function) &&
         (function.hasAvailableExternallyLinkage() || function.getName().ends_with(".inline"));
}

}  // namespace

void expose_indirect_calls(llvm::Module& module, const Matches& matches) {
  std::vector<llvm::Function*> targets;
  for (llvm::Function& function : module) {
    if (matches.functions.contains(&function) && function.hasAddressTaken())
      targets.push_back(&function);
  }
  if (targets.empty()) return;
  std::vector<llvm::CallBase*> indirect;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->isIndirectCall() && !matches.virtual_calls.contains(call))
        indirect.push_back(call);
    }
  }
  for (llvm::CallBase* call : indirect) {
    for (llvm::Function* target : targets) {
      if (call->getFunctionType() == target->getFunctionType() && !call->isMustTailCall()) {
        llvm::promoteCallWithIfThenElse(*call, target);
      }
    }
  }
}

void drop_lent_bodies(llvm::Module& module, Matches& matches) {
  for (llvm::Function& function : module) {
    if (!function.hasAvailableExternallyLinkage() ||
        function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
        matches.functions.contains(&function))
      continue;
    std::vector<const llvm::CallBase*> described;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && match_of(*call, matches) != nullptr) described.push_back(call);
    }
    for (const llvm::CallBase* call : described) matches.virtual_calls.erase(call);
    if (!described.empty()) function.deleteBody();
  }
}

Plan plan_probes(llvm::Module& module, const Matches& matches) {
  Plan plan;
  for (llvm::Function& function : module) {
    if (is_header_wrapper(function, matches) || function.getName().starts_with("_ZT")) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      if (call->hasFnAttr(llvm::Attribute::ReturnsTwice)) plan.returning_twice.push_back(call);
      const Match* const match = match_of(*call, matches);
      if (match == nullptr) continue;
      for (const Entry entry : match->entries) {
        plan.sites.push_back(bind_site(*call, *match, entry));
      }
    }
  }
  for (Site& site : plan.sites) {
    const api::Call& call = *site.entry.call;
    if (call.object.kind == Kind::kThroughArgument)
      site.handle_type = handle_type(site, plan.sites);
    if (call.object.kind == Kind::kArgument || call.object.kind == Kind::kThis)
      site.handle_type = site.object_argument()->getType();
    if (call.object.kind == Kind::kReturn) site.handle_type = site.call->getType();
    if (!call.may_destroy() && !call.offset && call.role != api::Role::kUnlock)
      site.fields = bind_fields(*site.entry.protocol, call, module, site.handle_type);
  }
  return plan;
}

}  // namespace heddle::pass
