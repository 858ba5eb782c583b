#pragma once

#include <llvm/IR/IRBuilder.h>

#include "core/alphabet.h"
#include "pass/plan.h"

namespace heddle::pass {

/// A generated monitor, as its header's first comment describes it.
class Feed {
 public:
  explicit Feed(const std::string& header);

  const std::string& protocol() const { return protocol_; }

  /// The name of one of its functions. It changes with the events, so a stale object cannot link.
  std::string symbol(std::string_view part) const;

  /// Throws unless the monitor can follow the protocol as it is described.
  void check(const api::Protocol& protocol) const;

  /// The monitor's number for the event with those codes. `label` may be null.
  llvm::Value* emit_event(llvm::IRBuilder<>& builder, const api::Call& call, llvm::Value* label,
                          llvm::Value* outcome) const;

 private:
  std::string header_;
  std::string protocol_;
  std::string prefix_;
  std::vector<std::string> events_;  ///< The last stands for all others.
  CallHashes hashes_;
  bool has_deadlines_;
};

}  // namespace heddle::pass
