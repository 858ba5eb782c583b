#pragma once

#include <filesystem>
#include <string_view>

namespace heddle {

/// The path of a file in `lib/heddle`, found from the running program so that the tree can move.
std::filesystem::path installed_file(std::string_view name);

/// Loads a module from `lib/heddle` for good and returns one of its symbols. Heavy libraries live
/// in modules, so that commands which do not need them start quickly.
void* load_module_symbol(std::string_view module, const char* symbol);

}  // namespace heddle
