#include "pass/feed.h"

#include "core/text.h"
#include "pass/catalog.h"
#include "runtime/names.h"

namespace heddle::pass {
namespace {

/// Compares a code with the name that it would have. One that no code has is never equal.
llvm::Value* emit_is_named(llvm::IRBuilder<>& builder, llvm::Value* code, const api::Naming& naming,
                           std::string_view name) {
  llvm::Value* is_named = builder.getFalse();
  for (unsigned value = 0; value < 256; ++value) {
    if (wire::name_of(value, naming.names) == name &&
        (value < naming.names.size() || value >= wire::code::kOther))
      is_named = builder.CreateOr(builder.CreateICmpEQ(code, builder.getInt32(value)), is_named);
  }
  return is_named;
}

}  // namespace

std::string Feed::symbol(std::string_view part) const {
  return fmt::format("{}_{}", head_.prefix, part);
}

void Feed::check(const api::Protocol& protocol) const {
  using api::Role;
  for (const auto& [call, hash] : hashes_of(protocol)) {
    if (const auto own = head_.hashes.find(call); own != head_.hashes.end() && own->second != hash)
      throw Error(protocol.where, "{} was described otherwise for {}; learn the model again", call,
                  header_);
  }
  for (const api::Call& call : protocol.calls) {
    if (call.role > Role::kUnlock || call.again || call.offset)
      throw Error(call.where,
                  "a monitor follows only the roles create, destroy, lock and unlock, without "
                  "'again' or 'offset'");
  }
  if (head_.has_deadlines && !protocol.clock)
    throw Error(protocol.where, "{} has deadlines, so '{}' needs a 'clock'", header_,
                protocol.name);
}

llvm::Value* Feed::emit_event(llvm::IRBuilder<>& builder, const api::Call& call, llvm::Value* label,
                              llvm::Value* outcome) const {
  llvm::Value* chosen = builder.getInt32(static_cast<std::uint32_t>(head_.events.size() - 1));
  // The function, then the call, then the event: the most exact name wins.
  for (const int exactness : {0, 1, 2, 3}) {
    for (std::uint32_t number = 0; number < head_.events.size(); ++number) {
      const std::string_view name = head_.events[number];
      const std::string_view with_label = call_of(name);
      const bool has_label = with_label != call.event;
      const bool has_outcome = with_label != name;
      if (function_of(name) != call.event ||
          (has_label ? 1 : 0) + (has_outcome ? 2 : 0) != exactness)
        continue;
      if ((has_label && !call.label) ||
          (has_outcome && (!call.outcome || has_label != call.label.has_value())))
        continue;
      llvm::Value* fits = builder.getTrue();
      if (has_label)
        fits = emit_is_named(
            builder, label, call.label->naming,
            with_label.substr(call.event.size() + 1, with_label.size() - call.event.size() - 2));
      if (has_outcome)
        fits = builder.CreateAnd(
            emit_is_named(builder, outcome, *call.outcome, name.substr(with_label.size() + 1)),
            fits);
      chosen = builder.CreateSelect(fits, builder.getInt32(number), chosen);
    }
  }
  return chosen;
}

}  // namespace heddle::pass
