#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace heddle::scan {

/// Keys with their values in TOML.
using Keys = std::vector<std::pair<std::string, std::string>>;

struct DraftProtocol {
  std::string name;
  std::vector<std::string> comments;
  Keys keys;
  std::vector<std::string> fields;
  std::vector<std::pair<std::string, std::vector<Keys>>> calls;

  void add(const std::string& function, Keys entry);
};

/// A description on its way to being text.
struct Draft {
  std::vector<DraftProtocol> protocols;
  std::map<std::string, std::map<std::int64_t, std::string>> outcomes;
  std::set<std::string> used_outcomes;
  std::map<std::string, std::string> macros;  ///< For a function, a macro that calls it.
  std::map<std::string, std::set<std::string>> left_out;  ///< By the reason.
};

std::string quote(std::string_view text);
std::string to_toml(const Draft& draft, const std::vector<std::string>& headers);

/// In lower case: "png", "read", "end" for png_read_end, and "deflate", "init", "2" for
/// deflateInit2_.
std::vector<std::string> words_of(std::string_view name);
/// Whether a word is one of `choices`, which have blanks between them, or is one after a prefix of
/// a few letters, as in gzopen.
bool is_one_of(std::string_view word, std::string_view choices);
bool has_word(std::string_view name, std::string_view choices);

}  // namespace heddle::scan
