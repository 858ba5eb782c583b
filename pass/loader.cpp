// What clang is told to load. A plugin crashes any compiler but the one that it was built for, so
// this uses nothing of LLVM: it asks the compiler its version, and loads the module that fits.

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string>

namespace {

void* load() {
  unsigned major = 0;
  using GetVersion = void (*)(unsigned*, unsigned*, unsigned*);
  if (const auto get_version = reinterpret_cast<GetVersion>(dlsym(RTLD_DEFAULT, "LLVMGetVersion")))
    get_version(&major, nullptr, nullptr);
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&load), &self);
  std::string path = self.dli_fname;
  path.insert(path.rfind(".so"), std::to_string(major));
  void* const module = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (module != nullptr) return module;
  const std::string compiler = major != 0 ? "clang " + std::to_string(major) : "this compiler";
  std::fprintf(stderr,
               "heddle: error: there is no plugin for %s; use clang " HEDDLE_CLANG_VERSIONS
               " (%s)\n",
               compiler.c_str(), dlerror());
  _exit(1);
}

void* const module = load();

}  // namespace

/// Its size differs between versions. It is returned in the caller's memory, which is passed on.
struct PluginInfo {
  std::array<void*, 8> words;
};

extern "C" [[gnu::visibility("default")]] PluginInfo llvmGetPassPluginInfo() {
  [[clang::musttail]] return reinterpret_cast<PluginInfo (*)()>(
      dlsym(module, "llvmGetPassPluginInfo"))();
}
