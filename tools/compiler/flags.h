#pragma once

#include <string>
#include <vector>

namespace heddle {

using Words = std::vector<std::string>;

/// Each API is a file or a built-in name.
Words find_descriptions(const Words& apis);

Words compile_flags(const Words& apis);
std::string link_flag();
/// One set of flags then serves compiling, assembling and linking, even under -Werror.
Words quietly(Words flags);

}  // namespace heddle
