#include "pass/frontend/tree.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace heddle::pass {

clang::ASTContext* tree;
std::vector<const clang::Decl*> declarations;

namespace {

class KeepTree : public clang::PluginASTAction {
  struct Consumer : clang::ASTConsumer {
    void Initialize(clang::ASTContext& context) override {
      tree = &context;
      declarations.clear();
    }
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
      declarations.insert(declarations.end(), group.begin(), group.end());
      return true;
    }
    void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override {
      declarations.push_back(function);
    }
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

}  // namespace
}  // namespace heddle::pass
