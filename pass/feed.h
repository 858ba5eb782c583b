#pragma once

#include <llvm/IR/IRBuilder.h>

#include "api/monitor_head.h"
#include "pass/plan.h"

namespace heddle::pass {

/// Turns calls into the events of a generated monitor.
class Feed {
 public:
  explicit Feed(const std::string& header)
      : header_(header), head_(api::read_monitor_head(header)) {}

  const std::string& protocol() const { return head_.protocol; }

  /// The name of one of its functions. It changes with the events, so a stale object cannot link.
  std::string symbol(std::string_view part) const;

  /// Throws unless the monitor can follow the protocol as it is described.
  void check(const api::Protocol& protocol) const;

  /// The monitor's number for the event with those codes. `label` may be null.
  llvm::Value* emit_event(llvm::IRBuilder<>& builder, const api::Call& call, llvm::Value* label,
                          llvm::Value* outcome) const;

 private:
  std::string header_;
  api::MonitorHead head_;
};

}  // namespace heddle::pass
