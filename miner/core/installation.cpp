#include "core/installation.h"

#include <dlfcn.h>

#include "core/error.h"

namespace heddle {

std::filesystem::path installed_file(std::string_view name) {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  auto path = prefix / "lib" / "heddle" / name;
  if (!std::filesystem::exists(path)) throw Error("{} is missing: rebuild Heddle", path.string());
  return path;
}

void* load_module_symbol(std::string_view module, const char* symbol) {
  void* const handle = dlopen(installed_file(module).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) throw Error("cannot load {}: {}", module, dlerror());
  return address;
}

}  // namespace heddle
