#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include "pass/frontend/questions.h"

namespace heddle::pass {
namespace {

clang::ASTContext* tree;

class KeepTree : public clang::PluginASTAction {
  struct Consumer : clang::ASTConsumer {
    void Initialize(clang::ASTContext& context) override { tree = &context; }
  };

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<Consumer>();
  }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  /// With an action still to come, clang does not free the tree before the passes run.
  ActionType getActionType() override { return AddAfterMainAction; }
};

const clang::FrontendPluginRegistry::Add<KeepTree> registration("heddle",
                                                                "Answers the pass's questions");

template <class Declaration>
const Declaration* look_up(const clang::DeclContext& scope, llvm::StringRef name) {
  for (const clang::NamedDecl* found : scope.lookup(&tree->Idents.get(name))) {
    if (const auto* wanted = llvm::dyn_cast<Declaration>(found)) return wanted;
  }
  return nullptr;
}

clang::QualType object_type(const api::Call& call) {
  using Kind = api::ObjectSource::Kind;
  const auto* function =
      tree != nullptr ? look_up<clang::FunctionDecl>(*tree->getTranslationUnitDecl(), call.function)
                      : nullptr;
  if (function == nullptr) return {};
  if (call.object.kind == Kind::kReturn) return function->getReturnType()->getPointeeType();
  if (call.object.argument >= function->getNumParams()) return {};
  const clang::QualType pointee =
      function->getParamDecl(call.object.argument)->getType()->getPointeeType();
  return call.object.kind == Kind::kThroughArgument && !pointee.isNull() ? pointee->getPointeeType()
                                                                         : pointee;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void heddle_find_member(const api::Call& call,
                                                                  const api::Field& field,
                                                                  api::Field::Layout& layout) {
  using Kind = api::Field::Kind;
  clang::QualType type = object_type(call);
  const clang::FieldDecl* bit_field = nullptr;
  for (const llvm::StringRef name : llvm::split(field.member, '.')) {
    const clang::RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
    if (record == nullptr || record->getDefinition() == nullptr) {
      throw Error(field.where,
                  "this file does not define a struct with '{}' for the object of '{}'; give the "
                  "field an offset or a getter",
                  field.member, call.function);
    }
    const auto* member = look_up<clang::ValueDecl>(*record->getDefinition(), name);
    if (!llvm::isa_and_present<clang::FieldDecl, clang::IndirectFieldDecl>(member))
      throw Error(field.where, "'{}' has no member '{}'", type.getAsString(), name.str());
    layout.offset_bits += tree->getFieldOffset(member);
    const auto* indirect = llvm::dyn_cast<clang::IndirectFieldDecl>(member);
    bit_field =
        indirect != nullptr ? indirect->getAnonField() : llvm::cast<clang::FieldDecl>(member);
    type = member->getType().getAtomicUnqualifiedType();
  }
  layout.bits = bit_field->isBitField() ? bit_field->getBitWidthValue(*tree)
                                        : static_cast<unsigned>(tree->getTypeSize(type));
  if (!(type->isPointerType() || type->isIntegralOrEnumerationType()) || layout.bits > 64) {
    throw Error(field.where, "'{}' is neither a pointer nor an integer", field.member);
  }
  layout.kind = type->isPointerType()                      ? Kind::kPointer
                : type->isBooleanType()                    ? Kind::kBoolean
                : type->isSignedIntegerOrEnumerationType() ? Kind::kSigned
                                                           : Kind::kUnsigned;
}

}  // namespace heddle::pass
