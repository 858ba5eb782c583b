#pragma once

// What the pass cannot learn from IR, it asks clang's syntax tree. The module that answers is
// loaded only for descriptions that need it.

#include "api/description.h"

namespace heddle::pass {

/// Fills in the layout of `field.member` in the object of `call`; if that is global, the member's
/// first part is a variable. Throws if there is none.
using MemberFinder = void (*)(const api::Call& call, api::Field& field);
inline constexpr const char* kMemberFinderName = "heddle_find_member";

struct VirtualCall {
  std::string file;
  unsigned line;
  unsigned column;
  std::uint64_t slot;
  /// The name and the parameters of the method, and then of each that it overrides.
  std::vector<std::pair<std::string, std::string>> overridden;
};

/// The calls of the virtual methods that have one of these unqualified names.
using VirtualCallFinder = void (*)(const std::vector<std::string>& names,
                                   std::vector<VirtualCall>& calls);
inline constexpr const char* kVirtualCallFinderName = "heddle_find_virtual_calls";

}  // namespace heddle::pass
