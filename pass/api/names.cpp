#include "api/names.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <map>

namespace heddle::api {
namespace {

bool is_word_character(char c) {
  return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// A mangled name does not say which namespaces are inline, so these are known by their looks.
bool looks_inline(std::string_view word) {
  const auto is_numbered = [&](std::string_view prefix) {
    return word.size() > prefix.size() && word.starts_with(prefix) &&
           absl::ascii_isdigit(static_cast<unsigned char>(word[prefix.size()]));
  };
  return std::ranges::any_of(std::array{"__", "__cxx", "_V", "v", "lts_"}, is_numbered);
}

/// The mangling has short forms for these.
std::string_view in_full(std::string_view word) {
  static const std::map<std::string_view, std::string_view> kTemplates{
      {"istream", "basic_istream"}, {"ostream", "basic_ostream"},   {"iostream", "basic_iostream"},
      {"string", "basic_string"},   {"ifstream", "basic_ifstream"}, {"ofstream", "basic_ofstream"},
      {"fstream", "basic_fstream"}};
  const auto found = kTemplates.find(word);
  return found != kTemplates.end() ? found->second : word;
}

/// How much of what follows "operator" is the operator.
std::size_t symbol_length(std::string_view rest) {
  for (const std::string_view symbol :
       {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">"}) {
    if (rest.starts_with(symbol)) return symbol.size();
  }
  return 0;
}

}  // namespace

std::string plain_name(std::string_view name) {
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string plain;
  for (int depth = 0; !name.empty();) {
    const std::string_view word(name.begin(), std::ranges::find_if_not(name, is_word_character));
    std::size_t taken = std::max<std::size_t>(word.size(), 1);
    if (name.starts_with(kAnonymous)) {
      taken = kAnonymous.size();
    } else if (name.starts_with("[abi:")) {
      taken = std::min(name.find(']'), name.size() - 1) + 1;
    } else if (name[0] == '<' || name[0] == '>') {
      depth += name[0] == '<' ? 1 : -1;
    } else if (depth == 0 && word == "operator") {
      taken = std::min(name.find_first_not_of(' ', taken), name.size());
      const std::size_t symbol = symbol_length(name.substr(taken));
      plain.append(word).append(
          taken < name.size() && is_word_character(name[taken]) ? "_" : name.substr(taken, symbol));
      taken += symbol;
    } else if (looks_inline(word) && name.substr(taken).starts_with("::")) {
      taken += 2;
    } else if (depth == 0 && name[0] != ' ' && word != "const") {
      plain += word.empty()                                             ? name.substr(0, 1)
               : plain.starts_with("std::") || plain.ends_with("std::") ? in_full(word)
                                                                        : word;
    }
    name.remove_prefix(taken);
  }
  return plain;
}

std::string_view unqualified(std::string_view plain) {
  const std::size_t colons = plain
                                 .substr(0, plain.find("::operator") == std::string_view::npos
                                                ? plain.size()
                                                : plain.find("::operator") + 2)
                                 .rfind("::");
  return colons == std::string_view::npos ? plain : plain.substr(colons + 2);
}

}  // namespace heddle::api
