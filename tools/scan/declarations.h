#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>

#include "scan/draft.h"

namespace heddle::scan {

/// What the scanned headers declare, in their order.
struct Declarations {
  const clang::ASTContext& context;
  std::vector<const clang::FunctionDecl*> functions;
  std::vector<const clang::CXXRecordDecl*> classes;
  /// The table of outcomes that the header's result macros make, if it has such.
  std::string result_codes;
};

/// Whether its name or its `const` says that it only asks.
bool only_observes(const clang::FunctionDecl& function, bool has_const_object);
/// Adds "outcome" to `keys` if the result says how the call went.
void add_outcome(const clang::FunctionDecl& function, bool observes, const Declarations& all,
                 Draft& draft, Keys& keys);
std::vector<std::string> fields_worth_sampling(const clang::RecordDecl& record);

void describe_handles(const Declarations& all, Draft& draft);
void describe_classes(const Declarations& all, Draft& draft);

}  // namespace heddle::scan
