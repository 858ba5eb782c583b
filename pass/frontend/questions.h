#pragma once

// What the pass cannot learn from IR, it asks clang's syntax tree. The module that answers is
// loaded only for descriptions that need it.

#include "api/description.h"

namespace heddle::pass {

/// The layout of `field.member` in the object of `call`. Throws if there is none.
using MemberFinder = void (*)(const api::Call& call, const api::Field& field,
                              api::Field::Layout& layout);
inline constexpr const char* kMemberFinderName = "heddle_find_member";

}  // namespace heddle::pass
