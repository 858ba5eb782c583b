#pragma once

#include <llvm/IR/IRBuilder.h>

#include "pass/plan.h"

namespace heddle::pass {

/// Puts code before and after each planned call. What that code is depends on the target.
class Prober {
 public:
  virtual ~Prober() = default;

  void emit(const Plan& plan);

 protected:
  struct Entered {
    llvm::Value* token;
    llvm::Value* object;
    llvm::Value* label = nullptr;
    std::uint64_t number = 0;
  };

  explicit Prober(llvm::Module& module) : module_(module), builder_(module.getContext()) {}

  /// `number` is the site's within the module. The builder stands where the code belongs.
  virtual Entered enter(const Site& site, llvm::CallBase& call, std::uint64_t number) = 0;
  virtual void leave(const Site& site, Entered entered, llvm::CallBase& call) = 0;
  virtual void leave_by_throw(const Site& site, Entered entered) = 0;
  /// For a call that returns twice.
  virtual void resume_after(llvm::CallBase& call) = 0;

  /// The first place that runs only after `call` has returned.
  static llvm::Instruction* after_return(llvm::CallBase& call);

  llvm::IRBuilder<>& move_to(llvm::Instruction* place);

  /// Continues in a new block that runs only if `condition` holds. Returns the block before it.
  llvm::BasicBlock* continue_if(llvm::Value* condition);

  /// `value` after the block that `continue_if` opened, or `otherwise` if that was skipped.
  llvm::Value* join(llvm::BasicBlock* before, llvm::Value* value, llvm::Value* otherwise);

  llvm::Value* call_probe(const llvm::Twine& name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> arguments);
  llvm::LoadInst* load_unchecked(llvm::Type* type, llvm::Value* pointer, llvm::Align alignment);
  llvm::Value* no_object();

  // An object is an i64, and a code or a count of ticks an i32.
  llvm::Value* object_before(const Site& site, const llvm::CallBase& call);
  llvm::Value* object_after(const Site& site, llvm::CallBase& call, llvm::Value* before,
                            llvm::Value* outcome);
  llvm::Value* label_code(const Site& site, const llvm::CallBase& call);
  llvm::Value* outcome_code(const Site& site, llvm::CallBase& call);
  llvm::Value* read_ticks(const api::Protocol& protocol);

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;

 private:
  void probe(llvm::ArrayRef<Site> sites, std::uint64_t first);
  llvm::Value* compute_if(llvm::Value* condition, llvm::function_ref<llvm::Value*()> compute,
                          llvm::Value* otherwise);
  llvm::Value* load_handle(const Site& site, llvm::Value* pointer, llvm::Value* wanted);

  llvm::DebugLoc location_;
};

/// A create's out-parameter is filled by the call; any other may be cleared by it.
bool object_comes_after(const api::Call& call);

}  // namespace heddle::pass
