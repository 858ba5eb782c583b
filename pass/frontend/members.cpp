#include <clang/AST/Expr.h>
#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringExtras.h>

#include "pass/frontend/questions.h"
#include "pass/frontend/tree.h"

namespace heddle::pass {
namespace {

template <class Declaration>
const Declaration* look_up(const clang::DeclContext& scope, llvm::StringRef name) {
  for (const clang::NamedDecl* found : scope.lookup(&tree->Idents.get(name))) {
    if (const auto* wanted = llvm::dyn_cast<Declaration>(found)) return wanted;
  }
  return nullptr;
}

/// Of several overloads, any.
template <class Declaration>
const Declaration* find(llvm::StringRef name) {
  const clang::DeclContext* scope = tree != nullptr ? tree->getTranslationUnitDecl() : nullptr;
  for (; scope != nullptr && name.contains("::"); name = name.split("::").second)
    scope = look_up<clang::DeclContext>(*scope, name.split("::").first);
  return scope != nullptr ? look_up<Declaration>(*scope, name) : nullptr;
}

const clang::RecordDecl* record_of(clang::QualType type) {
  return type.isNull() ? nullptr : type->getAsRecordDecl();
}

clang::QualType object_type(const api::Call& call) {
  using Kind = api::ObjectSource::Kind;
  const auto* const function = find<clang::FunctionDecl>(call.function);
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
                                                                  api::Field& field) {
  using Kind = api::Field::Kind;
  api::Field::Layout& layout = field.layout;
  llvm::SmallVector<llvm::StringRef> path;
  llvm::StringRef(field.member).split(path, '.');
  clang::QualType type = object_type(call);
  if (call.object.kind == api::ObjectSource::Kind::kGlobal) {
    const auto* const variable = find<clang::VarDecl>(path[0]);
    if (variable == nullptr || variable->getTLSKind() != clang::VarDecl::TLS_None)
      throw Error(field.where, "this file calls '{}', and declares no global '{}'", call.function,
                  path[0].str());
    field.variable = clang::ASTNameGenerator(*tree).getName(variable);
    type = variable->getType().getAtomicUnqualifiedType();
    path.erase(path.begin());
  }
  const clang::RecordDecl* record =
      call.object.kind == api::ObjectSource::Kind::kThis
          ? find<clang::RecordDecl>(llvm::StringRef(call.function).rsplit("::").first)
          : record_of(type);
  const clang::FieldDecl* bit_field = nullptr;
  for (const llvm::StringRef name : path) {
    if (record == nullptr || record->getDefinition() == nullptr) {
      throw Error(field.where,
                  "this file does not define a struct with '{}' for the object of '{}'; give the "
                  "field an offset or a getter",
                  field.member, call.function);
    }
    const auto* member = look_up<clang::ValueDecl>(*record->getDefinition(), name);
    if (!llvm::isa_and_present<clang::FieldDecl, clang::IndirectFieldDecl>(member))
      throw Error(field.where, "'{}' has no member '{}'",
                  type.isNull() ? record->getNameAsString() : type.getAsString(), name.str());
    layout.offset_bits += tree->getFieldOffset(member);
    const auto* indirect = llvm::dyn_cast<clang::IndirectFieldDecl>(member);
    bit_field =
        indirect != nullptr ? indirect->getAnonField() : llvm::cast<clang::FieldDecl>(member);
    type = member->getType().getAtomicUnqualifiedType();
    record = record_of(type);
  }
  layout.bits = bit_field != nullptr && bit_field->isBitField()
                    ? static_cast<unsigned>(
                          bit_field->getBitWidth()->EvaluateKnownConstInt(*tree).getZExtValue())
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
