// Protocols of C functions: one for each struct that they pass by pointer.

#include <clang/AST/Attr.h>
#include <clang/AST/RawCommentList.h>
#include <fmt/format.h>

#include "api/names.h"
#include "scan/declarations.h"

namespace heddle::scan {
namespace {

using clang::FunctionDecl;
using clang::QualType;
using clang::RecordDecl;

constexpr std::string_view kMakes =
    "new create open alloc make init prepare connect acquire dup clone copy";
constexpr std::string_view kCopies = "dup clone copy";
/// A type's destroys are those of the first of these that it has. If it can be freed, closing is a
/// use.
constexpr std::array<std::string_view, 2> kEndings{
    "free destroy delete dispose finalize deinit unref", "close end finish release cleanup term"};

const RecordDecl* pointed_record(QualType type) {
  const RecordDecl* const record =
      type->isPointerType() ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  return record != nullptr ? llvm::cast<RecordDecl>(record->getCanonicalDecl()) : nullptr;
}

/// As clients write it: by its first typedef, which may be of a pointer to it.
std::string name_of(const RecordDecl& record) {
  for (const clang::Decl* declaration : record.getDeclContext()->decls()) {
    const auto* const alias = llvm::dyn_cast<clang::TypedefNameDecl>(declaration);
    if (alias == nullptr) continue;
    const RecordDecl* const named = alias->getUnderlyingType()->getAsRecordDecl();
    if ((named != nullptr && named->getCanonicalDecl() == &record) ||
        pointed_record(alias->getUnderlyingType()) == &record)
      return alias->getNameAsString();
  }
  return record.getNameAsString();
}

/// One function's hold on one object.
struct Use {
  enum class Through : std::uint8_t { kResult, kArgument, kOutParameter };

  const FunctionDecl* function;
  Through through;
  unsigned argument;
  bool is_const;
  std::string role;
  bool again = false;

  std::string name() const { return function->getNameAsString(); }
};
using Through = Use::Through;

class Handle {
 public:
  Handle(const RecordDecl& record, const Declarations& all)
      : record_(record), all_(all), name_(name_of(record)) {
    for (const FunctionDecl* function : all.functions) add_uses(*function);
    find_destroys();
    find_creates();
  }

  void describe(Draft& draft) const {
    const auto count = [&](const char* role) {
      return std::ranges::count(uses_, role, &Use::role);
    };
    if (count("create") + count("copy") == 0)
      return void(draft.left_out["no call was found that makes one"].insert(name_));
    DraftProtocol& protocol = draft.protocols.emplace_back(name_);
    if (count("lent") >= count("create") && count("lent") > 0) {
      protocol.comments.emplace_back("The library hands out objects that it made itself, too.");
      protocol.keys.emplace_back("foreign", "true");
    } else if (record_.getDefinition() != nullptr) {
      protocol.fields = fields_worth_sampling(*record_.getDefinition());
    }
    for (const Use& use : uses_) {
      if (use.role == "lent") continue;
      Keys keys{{"object", quote(use.through == Through::kResult
                                     ? "return"
                                     : fmt::format("{}arg{}",
                                                   use.through == Through::kOutParameter ? "*" : "",
                                                   use.argument))}};
      if (!use.role.empty()) keys.emplace_back("role", quote(use.role));
      if (use.again) keys.emplace_back("again", "true");
      const bool observes = use.role.empty() && only_observes(*use.function, use.is_const);
      if (use.through != Through::kResult) add_result(use, observes, draft, keys);
      if (observes) keys.emplace_back("pure", "true");
      protocol.add(api::plain_name(use.function->getQualifiedNameAsString()), std::move(keys));
    }
  }

 private:
  void add_result(const Use& use, bool observes, Draft& draft, Keys& keys) const {
    add_outcome(*use.function, observes, all_, draft, keys);
    if (keys.back().first != "outcome" || (use.role != "create" && use.role != "copy")) return;
    // Without a name for success, no outcome says that nothing was made. A null handle still does.
    const auto table =
        draft.outcomes.find(keys.back().second.substr(1, keys.back().second.size() - 2));
    const auto means_success = [](const auto& entry) {
      return entry.second == "OK" || entry.second == "SUCCESS";
    };
    if (table != draft.outcomes.end() && std::ranges::none_of(table->second, means_success))
      keys.emplace_back("when", "\"always\"");
  }

  void add_uses(const FunctionDecl& function) {
    if (pointed_record(function.getReturnType()) == &record_) {
      uses_.push_back({&function, Through::kResult, 0,
                       function.getReturnType()->getPointeeType().isConstQualified()});
    }
    for (unsigned i = 0; i < function.getNumParams(); ++i) {
      const QualType type = function.getParamDecl(i)->getType();
      const bool is_out =
          type->isPointerType() && pointed_record(type->getPointeeType()) == &record_;
      if (!is_out && pointed_record(type) != &record_) continue;
      uses_.push_back({&function, is_out ? Through::kOutParameter : Through::kArgument, i,
                       type->getPointeeType().isConstQualified()});
    }
  }

  /// The verb is last but for a variant's suffix or the name of the type, and nothing else could be
  /// what it ends.
  bool ends(const Use& use, std::string_view verbs) const {
    const std::vector<std::string> words = words_of(use.name());
    const auto verb = std::find_if(words.rbegin(), words.rend(),
                                   [&](const std::string& word) { return is_one_of(word, verbs); });
    const auto is_suffix = [&](const std::string& word) {
      return word.size() == 1 || is_one_of(word, "struct object handle context ctx") ||
             has_word(name_, word) || (words.back() == "struct");
    };
    if (use.through == Through::kResult || verb == words.rend() ||
        !std::all_of(words.rbegin(), verb, is_suffix))
      return false;
    if (use.through == Through::kOutParameter) return true;
    return !use.is_const &&
           std::ranges::none_of(use.function->parameters(), [&](const clang::ParmVarDecl* other) {
             return other != use.function->getParamDecl(use.argument) &&
                    other->getType()->isPointerType() &&
                    !other->getType()->getPointeeType().isConstQualified();
           });
  }

  void find_destroys() {
    bool has_any = false;
    for (const std::string_view verbs : kEndings) {
      const bool had_any = has_any;
      for (Use& use : uses_) {
        // A library that has renamed its destroy keeps the old name as deprecated.
        if ((had_any && !use.function->isDeprecated()) || !ends(use, verbs)) continue;
        use.role = has_word(use.name(), "unref") ? "release" : "destroy";
        has_any = true;
      }
    }
    for (Use& use : uses_) {
      if (use.through == Through::kArgument &&
          is_one_of(words_of(use.name()).back(), "ref retain") &&
          std::ranges::count(uses_, "release", &Use::role) > 0)
        use.role = "retain";
    }
  }

  bool is_said_to_initialize(const FunctionDecl& function) const {
    const clang::RawComment* const comment = all_.context.getRawCommentForAnyRedecl(&function);
    return comment != nullptr &&
           llvm::StringRef(comment->getBriefText(all_.context)).starts_with_insensitive("initiali");
  }

  void find_creates() {
    const auto role_of = [](const Use& use) {
      return has_word(use.name(), kCopies) ? "copy" : "create";
    };
    for (Use& use : uses_) {
      if (use.through == Through::kArgument || !use.role.empty()) continue;
      use.role = has_word(use.name(), kMakes) && !has_word(use.name(), "get") && !use.is_const
                     ? role_of(use)
                     : "lent";
    }
    if (std::ranges::count(uses_, "create", &Use::role) > 0 || record_.getDefinition() == nullptr)
      return;
    // The caller owns the memory. Initialising it again is then no leak unless the name says
    // "init".
    const bool has_destroy = std::ranges::count(uses_, "destroy", &Use::role) > 0;
    for (Use& use : uses_) {
      if (use.through != Through::kArgument || use.argument != 0 || use.is_const ||
          !use.role.empty())
        continue;
      const bool is_named =
          has_word(use.name(), "init") || (has_destroy && has_word(use.name(), kCopies));
      if (!is_named && !(has_destroy && (has_word(use.name(), "open begin") ||
                                         is_said_to_initialize(*use.function))))
        continue;
      use.role = role_of(use);
      use.again = !is_named;
    }
    // Not every comment says so, but its name may end as the others do.
    for (Use& use : uses_) {
      const auto is_alike = [&](const Use& other) {
        return other.again && words_of(other.name()).back() == words_of(use.name()).back();
      };
      if (use.through != Through::kArgument || use.argument != 0 || !use.role.empty() ||
          std::ranges::none_of(uses_, is_alike))
        continue;
      use.role = "create";
      use.again = true;
    }
  }

  const RecordDecl& record_;
  const Declarations& all_;
  std::string name_;
  std::vector<Use> uses_;
};

}  // namespace

void describe_handles(const Declarations& all, Draft& draft) {
  std::vector<const RecordDecl*> records;
  for (const FunctionDecl* function : all.functions) {
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
      const RecordDecl* const record = pointed_record(parameter->getType());
      const bool is_class = std::ranges::any_of(all.classes, [&](const RecordDecl* other) {
        return other->getCanonicalDecl() == record;
      });
      if (record != nullptr && !is_class && std::ranges::count(records, record) == 0)
        records.push_back(record);
    }
  }
  for (const RecordDecl* record : records) Handle(*record, all).describe(draft);
}

}  // namespace heddle::scan
