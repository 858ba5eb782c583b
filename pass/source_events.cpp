#include "pass/source_events.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/xxhash.h>

#include "core/alphabet.h"
#include "core/text.h"

namespace heddle::pass {
namespace {

llvm::Function& empty_function(llvm::Module& module, const std::string& name,
                               llvm::FunctionType* type) {
  if (llvm::Function* const known = module.getFunction(name)) return *known;
  llvm::Function& function =
      *llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module);
  function.setDoesNotThrow();
  function.addFnAttr(llvm::Attribute::AlwaysInline);
  llvm::IRBuilder<>(llvm::BasicBlock::Create(module.getContext(), "", &function)).CreateRetVoid();
  return function;
}

void replace(llvm::CallInst& call, api::Description& description) {
  const llvm::DILocation* const at = call.getDebugLoc().get();
  const Location where =
      at != nullptr ? Location{at->getFilename().str(), at->getLine()} : Location{};
  llvm::StringRef protocol_name;
  llvm::StringRef event;
  llvm::SmallVector<llvm::Value*, 1> object(llvm::drop_begin(call.args(), 2));
  if (!llvm::getConstantStringInfo(call.getArgOperand(0), protocol_name) ||
      !llvm::getConstantStringInfo(call.getArgOperand(1), event) || object.size() > 1 ||
      !is_plain_file_name(protocol_name)) {
    throw Error(where,
                "HEDDLE_EVENT takes a protocol's name and an event's as string literals, and "
                "perhaps an object");
  }
  check_event_name(event, where);

  llvm::SmallVector<llvm::Type*, 1> types;
  std::string identity = fmt::format("{} {}", protocol_name.str(), event.str());
  if (!object.empty()) {
    types.push_back(object[0]->getType());
    llvm::raw_string_ostream(identity) << ' ' << *types[0];
  }
  const std::string name = fmt::format("heddle_event_{:016x}", llvm::xxh3_64bits(identity));
  llvm::Module& module = *call.getModule();
  auto protocol = std::ranges::find(description, protocol_name.str(), &api::Protocol::name);
  if (protocol == description.end())
    protocol = description.insert(protocol, {.name = protocol_name.str(), .where = where});
  if (module.getFunction(name) == nullptr) {
    using Kind = api::ObjectSource::Kind;
    protocol->calls.push_back({.function = name,
                               .event = event.str(),
                               .object = {object.empty() ? Kind::kGlobal : Kind::kArgument},
                               .nested = true,
                               .where = where});
  }
  llvm::IRBuilder<>(&call).CreateCall(
      &empty_function(module, name, llvm::FunctionType::get(call.getType(), types, false)), object);
  call.eraseFromParent();
}

}  // namespace

void describe_source_events(llvm::Module& module, api::Description& description) {
  llvm::Function* const marker = module.getFunction("heddle_event");
  if (marker == nullptr || !marker->isVarArg() || marker->arg_size() != 2) return;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    if (auto* const call = llvm::dyn_cast<llvm::CallInst>(user)) replace(*call, description);
  }
}

}  // namespace heddle::pass
