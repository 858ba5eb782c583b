#pragma once

#include <string>
#include <string_view>

namespace heddle::api {

/// A C++ name or parameter list as descriptions match it: without template arguments, ABI tags,
/// inline namespaces, blanks or `const`.
std::string plain_name(std::string_view name);

/// "push" for "ds::Stack::push".
std::string_view unqualified(std::string_view plain);

}  // namespace heddle::api
