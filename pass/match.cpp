#include "pass/match.h"

#include <dlfcn.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <memory>

#include "api/names.h"
#include "pass/frontend/questions.h"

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

struct Signature {
  std::string name;
  std::string parameters;
  bool is_qualified = false;  ///< As only a method can be, or it constructs or destroys.
};

Signature signature_of(const llvm::Function& function) {
  StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  symbol.consume_back(".inline");
  const std::string mangled = symbol.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(mangled.c_str()) ||
      !demangler.isFunction())
    return {mangled};
  using Text = std::unique_ptr<char, decltype(&std::free)>;
  return {Text(demangler.getFunctionName(nullptr, nullptr), std::free).get(),
          Text(demangler.getFunctionParameters(nullptr, nullptr), std::free).get(),
          demangler.hasFunctionQualifiers() || demangler.isCtorOrDtor()};
}

/// A mangled name does not say whether there is a `this`, but then there is one argument more.
bool has_extra_argument(const llvm::Function& function, StringRef parameters) {
  const std::size_t declared = parameters == "()" ? 0 : 1 + parameters.count(',');
  return function.arg_size() - (function.hasStructRetAttr() ? 1 : 0) == declared + 1 &&
         function.getArg(function.hasStructRetAttr() ? 1 : 0)->getDereferenceableBytes() > 0;
}

class Matcher {
 public:
  explicit Matcher(const api::Description& description) {
    for (const api::Protocol& protocol : description) {
      for (const api::Call& call : protocol.calls) {
        described_[call.function].push_back({&protocol, &call});
        const StringRef outermost = StringRef(call.function).split("::").first;
        outermost_.insert(outermost == "std" ? "St"
                                             : std::to_string(outermost.size()) + outermost.str());
        if (call.object.kind == api::ObjectSource::Kind::kThis)
          methods_.emplace_back(api::unqualified(call.function));
      }
    }
  }

  /// Demangling is the slow part, and most symbols lack every name that could begin a match.
  bool may_match(StringRef symbol) const {
    return !symbol.starts_with("_Z") || llvm::any_of(outermost_.keys(), [&](StringRef name) {
      return symbol.contains(name == "St" ? "S" : name);
    });
  }

  Match match(const llvm::Function& function) const {
    const Signature signature = signature_of(function);
    const std::string parameters = api::plain_name(signature.parameters);
    Match found = match(api::plain_name(signature.name), parameters);
    if (found.entries.empty())
      found.entries = match(name_before_headers(signature.name, found), parameters).entries;
    found.is_method = found.is_method || signature.is_qualified ||
                      (StringRef(signature.name).contains("::") && !found.entries.empty() &&
                       has_extra_argument(function, parameters));
    return found;
  }

  /// In each protocol, the entries for this very overload take the place of the general ones.
  Match match(StringRef name, StringRef parameters) const {
    Match found;
    const auto all = described_.find(name);
    if (all == described_.end()) return found;
    for (const Entry entry : all->second) {
      const auto is_particular = [&](const Entry& other) {
        return other.protocol == entry.protocol && other.call->overload == parameters;
      };
      if (!(entry.call->overload ? is_particular(entry)
                                 : llvm::none_of(all->second, is_particular)))
        continue;
      found.entries.push_back(entry);
      found.is_method =
          found.is_method || entry.call->object.kind == api::ObjectSource::Kind::kThis;
    }
    return found;
  }

  const std::vector<std::string>& methods() const { return methods_; }

 private:
  llvm::StringMap<llvm::SmallVector<Entry, 1>> described_;
  llvm::StringSet<> outermost_;
  std::vector<std::string> methods_;
};

/// Clang calls `load(load(object) + slot)`.
std::optional<std::uint64_t> slot_of(const llvm::CallBase& call) {
  const auto* const target = llvm::dyn_cast<llvm::LoadInst>(call.getCalledOperand());
  const auto* const entry =
      target != nullptr ? llvm::dyn_cast<llvm::GEPOperator>(target->getPointerOperand()) : nullptr;
  if (entry == nullptr || entry->getNumIndices() != 1 || !entry->hasAllConstantIndices() ||
      !llvm::isa<llvm::LoadInst>(entry->getPointerOperand()))
    return std::nullopt;
  return llvm::cast<llvm::ConstantInt>(entry->getOperand(1))->getZExtValue();
}

/// A virtual call has no name in IR, so it is found by its place in the source.
void match_virtual_calls(const llvm::Module& module, const Matcher& matcher, Matches& matches) {
  const auto find =
      reinterpret_cast<VirtualCallFinder>(dlsym(RTLD_DEFAULT, kVirtualCallFinderName));
  std::vector<VirtualCall> calls;
  if (find != nullptr && !matcher.methods().empty()) find(matcher.methods(), calls);
  std::multimap<std::pair<unsigned, unsigned>, std::pair<const VirtualCall*, Match>> by_place;
  for (const VirtualCall& call : calls) {
    for (const auto& [name, parameters] : call.overridden) {
      Match match = matcher.match(api::plain_name(name), api::plain_name(parameters));
      if (match.entries.empty()) continue;
      by_place.emplace(std::pair(call.line, call.column), std::pair(&call, std::move(match)));
      break;
    }
  }
  if (by_place.empty()) return;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const llvm::DILocation* const at = instruction.getDebugLoc().get();
      if (call == nullptr || at == nullptr) continue;
      for (const auto& [place, entry] :
           llvm::make_range(by_place.equal_range({at->getLine(), at->getColumn()}))) {
        const VirtualCall& wanted = *entry.first;
        const llvm::Function* const callee = call->getCalledFunction();
        const auto last_part = [](const std::string& name) {
          return std::string(api::unqualified(api::plain_name(name)));
        };
        const bool is_same = callee != nullptr ? !matches.functions.contains(callee) &&
                                                     last_part(source_name(*callee)) ==
                                                         last_part(wanted.overridden[0].first)
                                               : slot_of(*call) == wanted.slot;
        if (is_same && StringRef(wanted.file).ends_with(at->getFilename().rsplit('/').second))
          matches.virtual_calls[call] = entry.second;
      }
    }
  }
}

}  // namespace

std::string source_name(const llvm::Function& function) { return signature_of(function).name; }

Matches match_functions(const llvm::Module& module, const api::Description& description) {
  const Matcher matcher(description);
  Matches matches;
  for (const llvm::Function& function : module) {
    // A thunk passes a call on, and that call has been seen.
    if (function.isIntrinsic() || function.getName().starts_with("_ZT") ||
        !matcher.may_match(function.getName()))
      continue;
    if (Match match = matcher.match(function); !match.entries.empty())
      matches.functions[&function] = std::move(match);
  }
  match_virtual_calls(module, matcher, matches);
  return matches;
}

}  // namespace heddle::pass
