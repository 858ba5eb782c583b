#include <clang/AST/ExprCXX.h>
#include <clang/AST/VTableBuilder.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringSet.h>

#include "api/names.h"
#include "pass/frontend/questions.h"
#include "pass/frontend/tree.h"

namespace heddle::pass {
namespace {

class Finder {
 public:
  Finder(const std::vector<std::string>& names, std::vector<VirtualCall>& calls) : calls_(calls) {
    for (const std::string& name : names) names_.insert(name.starts_with('~') ? "~" : name);
  }

  void visit(const clang::Decl* declaration) {
    if (declaration->isTemplated() || !seen_.insert(declaration).second) return;
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody()) visit(function->getBody());
      if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(function)) {
        for (const clang::CXXCtorInitializer* initializer : constructor->inits())
          visit(initializer->getInit());
      }
    } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      visit(variable->getInit());
    } else if (const auto* scope = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      for (const clang::Decl* inner : scope->decls()) visit(inner);
    }
  }

 private:
  void visit(const clang::Stmt* root) {
    for (std::vector pending{root}; !pending.empty();) {
      const clang::Stmt* const statement = pending.back();
      pending.pop_back();
      if (statement == nullptr) continue;
      pending.insert(pending.end(), statement->child_begin(), statement->child_end());
      if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) {
        note(llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call->getDirectCallee()),
             call->getExprLoc(), clang::Dtor_Complete);
      } else if (const auto* deletion = llvm::dyn_cast<clang::CXXDeleteExpr>(statement);
                 deletion != nullptr && !deletion->isTypeDependent() &&
                 !deletion->getArgument()->isTypeDependent()) {
        const clang::CXXRecordDecl* const record =
            deletion->getDestroyedType()->getAsCXXRecordDecl();
        if (record != nullptr && record->hasDefinition())
          note(record->getDestructor(), deletion->getExprLoc(), clang::Dtor_Deleting);
      } else if (const auto* local = llvm::dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* inner : local->decls()) {
          if (llvm::isa<clang::CXXRecordDecl>(inner)) visit(inner);
        }
      }
    }
  }

  void note(const clang::CXXMethodDecl* method, clang::SourceLocation location,
            clang::CXXDtorType variant) {
    if (method == nullptr || !method->isVirtual() || method->isTemplated()) return;
    const auto* const destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(method);
    if (!names_.contains(destructor != nullptr ? "~" : api::plain_name(method->getNameAsString())))
      return;
    const clang::PresumedLoc place = tree->getSourceManager().getPresumedLoc(location);
    auto* const tables = llvm::dyn_cast<clang::ItaniumVTableContext>(tree->getVTableContext());
    if (place.isInvalid() || tables == nullptr) return;
    const clang::GlobalDecl called =
        destructor != nullptr ? clang::GlobalDecl(destructor, variant) : clang::GlobalDecl(method);
    calls_.push_back({place.getFilename(), place.getLine(), place.getColumn(),
                      tables->getMethodVTableIndex(called)});
    add_overridden(*method, calls_.back());
  }

  static void add_overridden(const clang::CXXMethodDecl& method, VirtualCall& call) {
    std::string parameters;
    for (const clang::ParmVarDecl* parameter : method.parameters()) {
      parameters += (parameters.empty() ? "" : ",") +
                    parameter->getType().getCanonicalType().getAsString(tree->getPrintingPolicy());
    }
    call.overridden.emplace_back(method.getQualifiedNameAsString(), '(' + parameters + ')');
    for (const clang::CXXMethodDecl* other : method.overridden_methods())
      add_overridden(*other, call);
  }

  llvm::StringSet<> names_;
  llvm::DenseSet<const clang::Decl*> seen_;
  std::vector<VirtualCall>& calls_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] void heddle_find_virtual_calls(
    const std::vector<std::string>& names, std::vector<VirtualCall>& calls) {
  Finder finder(names, calls);
  for (const clang::Decl* declaration : declarations) finder.visit(declaration);
}

}  // namespace heddle::pass
