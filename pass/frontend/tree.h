#pragma once

#include <clang/AST/ASTContext.h>

#include <vector>

namespace heddle::pass {

/// Null if the input is not source.
extern clang::ASTContext* tree;
/// All that clang has handed to code generation, instances of templates too.
extern std::vector<const clang::Decl*> declarations;

}  // namespace heddle::pass
