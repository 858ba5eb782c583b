#include "scan/draft.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include "core/text.h"

namespace heddle::scan {
namespace {

std::string as_key(const std::string& name) {
  return std::ranges::all_of(name,
                             [](unsigned char c) { return absl::ascii_isalnum(c) || c == '_'; })
             ? name
             : quote(name);
}

std::string as_comment(std::string_view text) {
  constexpr std::size_t kWidth = 100;
  std::string comment = "#";
  for (const std::string_view word : split_words(text)) {
    if (comment.size() - (comment.rfind('\n') + 1) + word.size() >= kWidth) comment += "\n#  ";
    comment.append(" ").append(word);
  }
  return comment + '\n';
}

std::string spell(const Keys& keys) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : keys) pairs.push_back(fmt::format("{} = {}", key, value));
  return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
}

std::string spell(const DraftProtocol& protocol, const Draft& draft, const std::string& headers) {
  std::string text = "\n";
  for (const std::string& comment : protocol.comments) text += as_comment(comment);
  text += fmt::format("[protocol.{}]\nheaders = [{}]\n", as_key(protocol.name), headers);
  for (const auto& [key, value] : protocol.keys) text += fmt::format("{} = {}\n", key, value);
  if (!protocol.fields.empty())
    text += fmt::format("# Worth sampling, if traces are few:\n# fields = [\"{}\"]\n",
                        fmt::join(protocol.fields, "\", \""));
  text += fmt::format("\n[protocol.{}.calls]\n", as_key(protocol.name));
  std::size_t width = 0;
  for (const auto& [function, entries] : protocol.calls)
    width = std::max(width, as_key(function).size());
  for (const auto& [function, entries] : protocol.calls) {
    std::vector<std::string> spelt;
    for (const Keys& keys : entries) spelt.push_back(spell(keys));
    const auto macro = draft.macros.find(function);
    text += fmt::format("{:<{}} = {}{}\n", as_key(function), width,
                        spelt.size() == 1 ? spelt[0] : fmt::format("[{}]", fmt::join(spelt, ", ")),
                        macro != draft.macros.end() ? "  # the macro " + macro->second : "");
  }
  return text;
}

}  // namespace

void DraftProtocol::add(const std::string& function, Keys entry) {
  auto known =
      std::ranges::find_if(calls, [&](const auto& call) { return call.first == function; });
  if (known == calls.end()) known = calls.insert(known, {function, {}});
  if (std::ranges::count(known->second, entry) == 0) known->second.push_back(std::move(entry));
}

std::string quote(std::string_view text) {
  return '"' + absl::StrReplaceAll(to_absl(text), {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
}

std::string to_toml(const Draft& draft, const std::vector<std::string>& headers) {
  std::vector<std::string> quoted;
  std::ranges::transform(headers, std::back_inserter(quoted), quote);
  std::string text =
      "# Written by heddle scan, which goes by names and types: check the creates and the "
      "destroys.\n";
  for (const std::string& name : draft.used_outcomes) {
    text += fmt::format("\n[outcomes.{}]\n", as_key(name));
    for (const auto& [value, word] : draft.outcomes.at(name))
      text += fmt::format("{} = {}\n", value, quote(word));
  }
  for (const DraftProtocol& protocol : draft.protocols)
    text += spell(protocol, draft, fmt::format("{}", fmt::join(quoted, ", ")));
  for (const auto& [reason, names] : draft.left_out)
    text +=
        '\n' + as_comment(fmt::format("Left out, since {}: {}.", reason, fmt::join(names, ", ")));
  return text;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = '_';
  for (const unsigned char c : name) {
    const bool begins = !absl::ascii_isalnum(before) ||
                        (absl::ascii_isupper(c) && absl::ascii_islower(before)) ||
                        absl::ascii_isdigit(c) != absl::ascii_isdigit(before);
    if (absl::ascii_isalnum(c) && begins) words.emplace_back();
    if (absl::ascii_isalnum(c)) words.back() += absl::ascii_tolower(c);
    before = c;
  }
  return words;
}

bool is_one_of(std::string_view word, std::string_view choices) {
  return std::ranges::any_of(split_words(choices), [&](std::string_view choice) {
    const bool has_prefix = choice.size() >= 4 && word.ends_with(choice) &&
                            word.size() <= choice.size() + 3 && !word.starts_with("re") &&
                            !word.starts_with("de") && !word.starts_with("un") &&
                            !word.starts_with("is");
    return word == choice || has_prefix;
  });
}

bool has_word(std::string_view name, std::string_view choices) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return is_one_of(word, choices); });
}

}  // namespace heddle::scan
