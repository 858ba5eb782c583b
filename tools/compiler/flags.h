#pragma once

#include <string>
#include <vector>

namespace heddle {

using Words = std::vector<std::string>;

/// Each API is a file or a built-in name.
Words find_descriptions(const Words& apis);

/// With `monitors`, which are generated headers, calls feed those and are not traced.
Words compile_flags(const Words& apis, const Words& monitors = {});
std::string link_flag();
/// One set of flags then serves compiling, assembling and linking, even under -Werror.
Words quietly(Words flags);

}  // namespace heddle
