#include "pass/match.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>

#include <memory>

namespace heddle::pass {
namespace {

using llvm::StringRef;

/// Functions that headers redirect to NAME64 for large files. Any other NAME64 is its own function.
bool has_large_file_twin(StringRef name) {
  static const llvm::StringSet<> kNames{
      "creat",  "fallocate", "fcntl",    "fgetpos",   "fopen",    "freopen", "fseeko", "fsetpos",
      "fstat",  "fstatat",   "ftello",   "ftruncate", "gzoffset", "gzopen",  "gzseek", "gztell",
      "lockf",  "lseek",     "mkostemp", "mkstemp",   "mmap",     "open",    "openat", "pread",
      "preadv", "pwrite",    "pwritev",  "readdir",   "sendfile", "tmpfile"};
  return kNames.contains(name);
}

/// The variadic functions that glibc fortifies with a macro. The others get an inline wrapper
/// under their own name.
const llvm::SmallVector<unsigned, 2>* added_by_fortify(StringRef name) {
  static const llvm::StringMap<llvm::SmallVector<unsigned, 2>> kAdded{
      {"printf", {0}},      {"wprintf", {0}},    {"fprintf", {1}}, {"fwprintf", {1}},
      {"dprintf", {1}},     {"asprintf", {1}},   {"syslog", {1}},  {"sprintf", {1, 2}},
      {"snprintf", {2, 3}}, {"swprintf", {2, 3}}};
  const auto found = kAdded.find(name);
  return found != kAdded.end() ? &found->second : nullptr;
}

/// The name in the source of a function that headers have renamed.
StringRef name_before_headers(StringRef symbol, Match& match) {
  StringRef name = symbol;
  if (name.consume_front("__isoc99_") || name.consume_front("__isoc23_")) return name;
  if (name.consume_back("64")) return has_large_file_twin(name) ? name : symbol;
  if (name.consume_front("__") && name.consume_back("_chk")) {
    if (const auto* added = added_by_fortify(name)) {
      match.added_arguments = *added;
      return name;
    }
  }
  return symbol;
}

}  // namespace

std::string source_name(const llvm::Function& function) {
  StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  symbol.consume_back(".inline");
  std::string name = symbol.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(name.c_str())) return name;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return demangled ? demangled.get() : name;
}

Matches match_functions(const llvm::Module& module, const api::Description& description) {
  llvm::StringMap<llvm::SmallVector<Entry, 1>> described;
  for (const api::Protocol& protocol : description) {
    for (const api::Call& call : protocol.calls)
      described[call.function].push_back({&protocol, &call});
  }
  Matches matches;
  for (const llvm::Function& function : module) {
    // A member or a namespace's function is never a C function, and demangling is the slow part.
    if (function.isIntrinsic() || function.getName().starts_with("_ZN")) continue;
    const std::string name = source_name(function);
    Match match;
    auto found = described.find(name);
    if (found == described.end()) found = described.find(name_before_headers(name, match));
    if (found == described.end()) continue;
    match.entries = found->second;
    matches[&function] = std::move(match);
  }
  return matches;
}

}  // namespace heddle::pass
