#include "traces/daikon.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "core/text.h"

namespace heddle {
namespace {

using Kind = Variable::Kind;
constexpr std::size_t kNowhere = std::string_view::npos;

/// The next line of this record; empty at its end.
std::string_view next_line(LineReader& reader) { return trim(reader.next().value_or("")); }

std::string unescape(std::string_view name) {
  return absl::StrReplaceAll(to_absl(name), {{"\\_", " "}, {"\\\\", "\\"}});
}

/// "Inner" for "org.Outer$Inner".
std::string_view last_part(std::string_view name) {
  return name.substr(name.find_last_of(".$:") + 1);
}

struct Field {
  std::string_view name;
  bool is_length;
};

/// `this.x`, `this.x[..]` or `this.x.toString`. Fields of other objects are their state, not this
/// one's.
std::optional<Field> field_in(std::string_view variable) {
  if (!variable.starts_with("this.") && !variable.starts_with("this->")) return std::nullopt;
  variable.remove_prefix(variable[4] == '.' ? 5 : 6);
  const std::string_view name = variable.substr(0, variable.find_first_of(".[-("));
  const std::string_view rest = variable.substr(name.size());
  if (!rest.empty() && rest != "[..]" && rest != "[]" && rest != ".toString") return std::nullopt;
  return Field{name, !rest.empty()};
}

std::int64_t length_of(std::string_view text) {
  if (text.size() < 2 || (text[0] != '"' && text[0] != '[')) return kUnknown;
  const std::string_view inside = text.substr(1, text.size() - 2);
  if (text[0] == '"' || inside.empty()) return std::ssize(inside);
  if (inside.find('"') == kNowhere) return std::ranges::count(inside, ' ') + 1;
  std::int64_t items = 1;
  bool quoted = false;
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '\\' ? 2 : 1) {
    quoted ^= inside[i] == '"';
    items += inside[i] == ' ' && !quoted ? 1 : 0;
  }
  return items;
}

bool is_header(std::string_view word) {
  constexpr std::array kWords{"decl-version", "var-comparability", "input-language",
                              "VarComparability", "ListImplementors"};
  return std::ranges::count(kWords, word) > 0;
}

}  // namespace

void DaikonReader::read_declaration(LineReader& reader, std::string_view point) {
  Declaration& declaration = declarations_[unescape(point)] = {};
  std::string variable;
  for (std::string_view line = next_line(reader); !line.empty(); line = next_line(reader)) {
    const std::string_view key = take_word(line);
    if (key == "variable") {
      variable = trim(line);
      ++declaration.variables;
    } else if (key == "constant") {
      --declaration.variables;
    } else if (key == "rep-type" && (variable == "return" || field_in(variable))) {
      declaration.types[variable] = trim(line);
    }
  }
}

void DaikonReader::read_old_declaration(LineReader& reader) {
  Declaration& declaration = declarations_[unescape(next_line(reader))] = {};
  for (std::string variable; !(variable = next_line(reader)).empty();) {
    next_line(reader);
    const std::string_view type = next_line(reader);
    if (type.find('=') == kNowhere) ++declaration.variables;
    declaration.types[variable] = type;
    next_line(reader);
  }
}

bool DaikonReader::is_followed(std::string_view class_name, const Location& where) {
  if (!classes_.contains(class_name)) classes_.emplace(class_name);
  if (!wanted_.empty() && class_name != wanted_ && last_part(class_name) != wanted_) return false;
  if (followed_.empty()) followed_ = class_name;
  if (followed_ != class_name)
    throw Error(where, "there are objects of both {} and {}; choose one with --class", followed_,
                class_name);
  return true;
}

void DaikonReader::note_value(std::string_view name, std::string_view text, std::string_view type,
                              const Location& where) {
  const std::optional<Field> field = field_in(name);
  if (!field || text == "nonsensical" || text == "uninit" || type == "double") return;
  std::optional<std::int64_t> value;
  Kind kind = Kind::kInteger;
  if (field->is_length) {
    kind = Kind::kSize;
    value = length_of(text);
  } else if (type.starts_with("hashcode") || text == "null") {
    kind = Kind::kPointer;
    value = text != "null" && text != "0x0" && text != "0";
  } else if (type == "boolean" || text == "true" || text == "false") {
    kind = Kind::kBoolean;
    value = text == "true" || text == "1";
  } else {
    value = parse_number<std::int64_t>(text);
  }
  // Kvasir writes unsigned 64-bit values, which may not fit.
  if (!value && type == "int" && !parse_number<std::uint64_t>(text))
    throw Error(where, "{} is an integer, and '{}' is not", name, text);
  if (!value) return;
  const std::size_t position = sink_.values->variable(
      field->is_length ? std::string(field->name) + "[]" : std::string(field->name), kind);
  if (position == ValueTable::kMaxVariables) return;
  values_.resize(std::max(values_.size(), position + 1), kUnknown);
  values_[position] = *value;
}

void DaikonReader::read_record(LineReader& reader, const std::string& point) {
  const Location where = reader.where();
  const auto found = declarations_.find(point);
  if (found == declarations_.end() && !declarations_.empty())
    throw Error(where, "'{}' is not declared; is the file cut short?", point);
  const auto type_of = [&](const std::string& name) -> std::string_view {
    if (found == declarations_.end()) return {};
    const auto type = found->second.types.find(name);
    return type != found->second.types.end() ? std::string_view(type->second) : std::string_view();
  };
  const std::string_view function =
      std::string_view(point).substr(0, std::min(point.find('('), point.find(":::")));
  const std::size_t dot = function.rfind('.');
  const bool is_exit = point.find(":::EXIT") != kNowhere && dot != kNowhere;

  std::string self;
  std::string outcome;
  values_.clear();
  std::size_t variables = 0;
  for (std::string name; !(name = next_line(reader)).empty();) {
    const std::string_view text = next_line(reader);
    if (text.empty())
      throw Error(reader.where(), "'{}' has no value; is the file cut short?", name);
    if (name == "this_invocation_nonce") continue;
    if (is_exit && name == "this" && is_followed(function.substr(0, dot), where)) {
      self = text;
    } else if (name == "return" &&
               (text == "true" || text == "false" || type_of(name) == "boolean")) {
      outcome = text == "true" || text == "1" ? ":TRUE" : ":FALSE";
    } else if (!self.empty() && sink_.values != nullptr) {
      note_value(name, text, type_of(name), reader.where());
    }
    const std::string_view modified = next_line(reader);
    if (modified != "0" && modified != "1" && modified != "2")
      throw Error(reader.where(),
                  "expected 0, 1 or 2 after the value of '{}'; is the file cut short?", name);
    ++variables;
  }
  if (found != declarations_.end() && variables < found->second.variables) {
    throw Error(reader.where(), "the record ends after {} of {}; is the file cut short?", variables,
                counted(found->second.variables, "variable"));
  }
  if (self.empty()) return;

  const auto [entry, is_new] = addresses_.try_emplace(self, objects_.size());
  if (is_new) objects_.push_back({.line = where.line});
  Object& object = objects_[entry->second];
  std::string_view method = function.substr(dot + 1);
  if (last_part(method) == last_part(followed_)) {
    method = last_part(method);
    object = {.line = where.line};
  }
  object.events.push_back(
      sink_.alphabet.intern(absl::StrReplaceAll(to_absl(method), {{" ", "_"}}) + outcome, where));
  if (sink_.values != nullptr) object.history.push_back(sink_.values->intern(values_));
}

void DaikonReader::read(LineReader& reader) {
  has_read_ = true;
  while (const auto next = reader.next()) {
    const std::string_view line = trim(*next);
    if (line.empty() || line.starts_with("//") || line.starts_with('#')) continue;
    std::string_view rest = line;
    const std::string_view word = take_word(rest);
    if (word == "ppt") {
      read_declaration(reader, trim(rest));
    } else if (word == "DECLARE") {
      read_old_declaration(reader);
    } else if (is_header(word)) {
      // The older headers go on over further lines.
      while (trim(rest).empty() && !next_line(reader).empty()) {
      }
    } else if (line.find(":::") != kNowhere) {
      read_record(reader, unescape(line));
    } else {
      throw Error(
          reader.where(),
          "expected a program point such as Stack.push(int):::EXIT12; is the file cut short?");
    }
  }
  for (const Object& object : objects_)
    sink_.take({object.events, object.history, {reader.where().file, object.line}});
  objects_.clear();
  addresses_.clear();
}

void DaikonReader::finish() const {
  if (!has_read_ || !followed_.empty()) return;
  if (classes_.empty()) throw Error("no traces: no exit in the Daikon files has a 'this'");
  throw Error("no object of the class '{}'; there are {}", wanted_,
              listed_briefly({classes_.begin(), classes_.end()}));
}

}  // namespace heddle
