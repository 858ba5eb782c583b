#include "scan/declarations.h"

namespace heddle::scan {
namespace {

constexpr std::size_t kMostOutcomes = 124;

std::string table_for(const clang::EnumDecl& enumeration, Draft& draft) {
  const clang::TypedefNameDecl* const alias = enumeration.getTypedefNameForAnonDecl();
  std::string name = alias != nullptr ? alias->getNameAsString() : enumeration.getNameAsString();
  std::string prefix;
  bool is_first = true;
  for (const clang::EnumConstantDecl* constant : enumeration.enumerators()) {
    if (std::exchange(is_first, false)) prefix = constant->getNameAsString();
    while (!prefix.empty() && (prefix.back() != '_' || !constant->getName().starts_with(prefix)))
      prefix.pop_back();
  }
  auto& table = draft.outcomes[name];
  for (const clang::EnumConstantDecl* constant : enumeration.enumerators()) {
    if (table.size() < kMostOutcomes)
      table.emplace(constant->getInitVal().getExtValue(),
                    constant->getName().substr(prefix.size()));
  }
  return name;
}

}  // namespace

bool only_observes(const clang::FunctionDecl& function, bool has_const_object) {
  const std::string name = function.getNameAsString();
  if (function.getReturnType()->isVoidType() || has_word(name, "set next read write pop take"))
    return false;
  return has_const_object ||
         has_word(name,
                  "get is has count size length bytes type name peek top empty full tell eof error "
                  "errno errcode errmsg column status version");
}

void add_outcome(const clang::FunctionDecl& function, bool observes, const Declarations& all,
                 Draft& draft, Keys& keys) {
  const clang::QualType result = function.getReturnType();
  const std::string name = function.getNameAsString();
  const bool is_int = result->isSpecificBuiltinType(clang::BuiltinType::Int);
  const auto takes_length = [](const clang::ParmVarDecl* parameter) {
    return parameter->getType()->isIntegerType();
  };
  const bool counts = (has_word(name, "read write recv send") &&
                       std::ranges::any_of(function.parameters(), takes_length) &&
                       (!is_int || function.getNumParams() == 3) && words_of(name).size() <= 3) ||
                      has_word(name, "puts printf");
  std::string outcome;
  if (result->isBooleanType() ||
      (is_int && has_word(name, "is has can empty full eof") && observes)) {
    outcome = "bool";
  } else if (const auto* enumeration = result->getAs<clang::EnumType>()) {
    draft.used_outcomes.insert(outcome = table_for(*enumeration->getDecl(), draft));
  } else if (observes || !result->isIntegerType() || has_word(name, "pop next getc putc")) {
    return;
  } else if (is_int && !counts && !all.result_codes.empty()) {
    draft.used_outcomes.insert(outcome = all.result_codes);
  } else if (is_int || counts) {
    outcome = "sign";
  }
  if (!outcome.empty()) keys.emplace_back("outcome", quote(outcome));
}

std::vector<std::string> fields_worth_sampling(const clang::RecordDecl& record) {
  std::vector<std::string> fields;
  for (const clang::FieldDecl* field : record.fields()) {
    const clang::QualType type = field->getType();
    const bool tells_state = has_word(
        field->getName(),
        "state mode phase size count length len capacity cap top pos position depth open closed");
    if (!has_word(field->getName(), "reserved") &&
        (type->isBooleanType() || type->isEnumeralType() ||
         (tells_state && (type->isIntegerType() || type->isPointerType()))))
      fields.push_back(field->getNameAsString());
  }
  return fields;
}

}  // namespace heddle::scan
