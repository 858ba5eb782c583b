// Protocols of C++ classes: one for each, of its public methods.

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

#include "api/names.h"
#include "scan/declarations.h"

namespace heddle::scan {
namespace {

using clang::CXXMethodDecl;
using clang::CXXRecordDecl;

class Class {
 public:
  Class(const CXXRecordDecl& record, const Declarations& all, Draft& draft)
      : record_(record),
        all_(all),
        draft_(draft),
        scope_(api::plain_name(record.getQualifiedNameAsString())) {}

  DraftProtocol describe() {
    protocol_.name = name_;
    if (std::ranges::count(draft_.protocols, name_, &DraftProtocol::name) > 0)
      protocol_.name += std::to_string(draft_.protocols.size());
    if (record_.isAggregate() || record_.hasTrivialDefaultConstructor() || record_.isAbstract()) {
      protocol_.comments.emplace_back(
          "One can come to be without a call of its constructor in traced code.");
      protocol_.keys.emplace_back("foreign", "true");
    } else if (!record_.isTemplated()) {
      protocol_.fields = fields_worth_sampling(record_);
    }
    if (record_.isTemplated()) protocol_.keys.emplace_back("type", quote(scope_ + "<int>"));
    const std::string constructor = scope_ + "::" + name_;
    protocol_.add(constructor, {kThis, {"role", quote("create")}});
    for (const char* reference : {"&", "&&"})
      protocol_.add(constructor, {kThis,
                                  {"role", quote("copy")},
                                  {"overload", quote('(' + scope_ + reference + ')')},
                                  {"event", quote(reference[1] == '&' ? "move" : "copy")}});
    protocol_.add(constructor, {{"object", quote("arg0")},
                                {"overload", quote('(' + scope_ + "&&)")},
                                {"event", quote("moved_from")}});
    add_methods(record_, std::nullopt);
    if (!record_.isTemplated()) add_bases(record_, 0);
    if (record_.hasNonTrivialDestructor() || record_.isTemplated())
      protocol_.add(scope_ + "::~" + name_, {kThis, {"role", quote("destroy")}});
    return std::move(protocol_);
  }

 private:
  inline static const Keys::value_type kThis{"object", "\"this\""};

  void add_methods(const CXXRecordDecl& owner, std::optional<std::int64_t> offset) {
    std::map<std::string, std::vector<Keys>> overloads;
    std::vector<std::string> order;
    for (const clang::Decl* member : owner.decls()) {
      const auto* const method = llvm::dyn_cast_or_null<CXXMethodDecl>(member->getAsFunction());
      if (method == nullptr || member->getAccess() != clang::AS_public || method->isStatic() ||
          method->isDeleted() ||
          llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method))
        continue;
      const std::string name = api::plain_name(method->getNameAsString());
      Keys keys{kThis};
      if (offset) keys.emplace_back("offset", std::to_string(*offset));
      const bool observes = method->isConst() && !method->getReturnType()->isVoidType();
      if (name == "operator=" || name == "swap") keys.emplace_back("role", quote("move"));
      if (!method->getReturnType()->isIntegerType() || method->getReturnType()->isBooleanType() ||
          method->getReturnType()->isEnumeralType())
        add_outcome(*method, observes, all_, draft_, keys);
      if (observes) keys.emplace_back("pure", "true");
      if (overloads[name].empty()) order.push_back(name);
      overloads[name].push_back(std::move(keys));
    }
    for (const std::string& name : order) {
      // One entry serves all overloads, with the keys that they agree on.
      Keys keys = overloads[name][0];
      std::erase_if(keys, [&](const auto& key) {
        return std::ranges::any_of(overloads[name], [&](const Keys& other) {
          return std::ranges::count(other, key) == 0;
        });
      });
      const std::string function = api::plain_name(owner.getQualifiedNameAsString()) + "::" + name;
      protocol_.add(function, keys);
      if (name == "swap" && !offset)
        protocol_.add(function, {{"object", quote("arg0")}, {"role", quote("move")}});
    }
  }

  void add_bases(const CXXRecordDecl& derived, std::int64_t offset) {
    for (const clang::CXXBaseSpecifier& base : derived.bases()) {
      const CXXRecordDecl* const record = base.getType()->getAsCXXRecordDecl();
      if (record == nullptr || base.getAccessSpecifier() != clang::AS_public) continue;
      const std::int64_t at =
          base.isVirtual()
              ? all_.context.getASTRecordLayout(&record_).getVBaseClassOffset(record).getQuantity()
              : offset + all_.context.getASTRecordLayout(&derived)
                             .getBaseClassOffset(record)
                             .getQuantity();
      add_methods(*record, at);
      add_bases(*record, at);
    }
  }

  const CXXRecordDecl& record_;
  const Declarations& all_;
  Draft& draft_;
  std::string scope_;
  std::string name_ = record_.getNameAsString();
  DraftProtocol protocol_;
};

}  // namespace

void describe_classes(const Declarations& all, Draft& draft) {
  for (const CXXRecordDecl* record : all.classes) {
    if (record->isTriviallyCopyable() &&
        !(record->isTemplated() &&
          std::ranges::any_of(record->fields(), [](const clang::FieldDecl* field) {
            return field->getType()->isDependentType();
          }))) {
      draft.left_out["it is copied and dropped without a call, which could not be followed"].insert(
          record->getQualifiedNameAsString());
    } else {
      DraftProtocol protocol = Class(*record, all, draft).describe();
      draft.protocols.push_back(std::move(protocol));
    }
  }
}

}  // namespace heddle::scan
