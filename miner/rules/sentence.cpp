#include "rules/sentence.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace heddle {
namespace {

/// An event with such a name, or one that ends in punctuation, is written in quotes.
bool needs_quotes(std::string_view name) {
  constexpr std::array kWords{"or", "until", "after", "anything", "but"};
  return name.ends_with(',') || name.ends_with('.') ||
         std::any_of(kWords.begin(), kWords.end(),
                     [&](const char* word) { return equals_ignoring_case(name, word); });
}

std::string spell(const EventSet& events, bool with_end, const Alphabet& alphabet) {
  std::vector<std::string> names = alphabet.names(events);
  for (std::string& name : names) {
    if (needs_quotes(name)) name = fmt::format("\"{}\"", name);
  }
  if (with_end) names.emplace_back(kEndName);
  return listed(names);
}

/// Names the set or the rest, whichever is clearly shorter.
std::string spell_shortest(const EventSet& events, const Alphabet& alphabet) {
  const EventSet rest = all_events_but(events, alphabet.size());
  if (events.size() <= std::max<std::size_t>(3, 2 * rest.size()))
    return spell(events, false, alphabet);
  return rest.empty() ? "anything" : "anything but " + spell(rest, false, alphabet);
}

std::string spell_ban(const Rule& rule, const Alphabet& alphabet) {
  const EventSet allowed = all_events_but(rule.barred, alphabet.size());
  if (allowed.empty() && !rule.bars_end) return "nothing";
  const bool ends = !rule.bars_end;
  if (!allowed.empty() && allowed.size() + (ends ? 1 : 0) < rule.barred.size() + (ends ? 0 : 1)) {
    return "only " + spell(allowed, ends, alphabet);
  }
  return "no " + spell(rule.barred, rule.bars_end, alphabet);
}

class Parser {
 public:
  Parser(std::string_view text, Alphabet& alphabet, const Location& where)
      : alphabet_(alphabet), where_(where) {
    text = trim(text);
    if (text.ends_with('.')) text.remove_suffix(1);
    for (std::string_view word : split_words(text)) {
      const bool has_comma = word.size() > 1 && word.ends_with(',');
      words_.push_back(word.substr(0, word.size() - (has_comma ? 1 : 0)));
      if (has_comma) words_.emplace_back(",");
    }
  }

  Sentence parse() {
    Rule& rule = sentence_.rule;
    const bool immediate = parse_trigger();
    expect(",");
    if (!immediate && accept("eventually")) {
      rule.bars_end = true;
      rule.until = parse_set(sentence_.until_is_inverted);
    } else {
      parse_ban();
      sentence_.until_is_inverted = immediate;
      if (!immediate && accept("until")) rule.until = parse_set(sentence_.until_is_inverted);
    }
    if (at_ < words_.size()) fail("the end of the rule");
    return sentence_;
  }

 private:
  bool is(std::size_t position, std::string_view word) const {
    return position < words_.size() && equals_ignoring_case(words_[position], word);
  }

  bool accept(std::string_view word) {
    const bool found = is(at_, word);
    if (found) ++at_;
    return found;
  }

  void expect(std::string_view word) {
    if (!accept(word)) fail(fmt::format("'{}'", word));
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw Error(where_, "expected {} but found {}; a rule reads \"after A, no B until C\"", wanted,
                at_ < words_.size() ? fmt::format("'{}'", words_[at_]) : "the end of the line");
  }

  /// Returns whether the rule lasts for one event only.
  bool parse_trigger() {
    bool immediate = accept("at");
    if (immediate || accept("from")) {
      expect("the");
      expect("start");
      sentence_.rule.from_start = true;
      if (!accept("or")) return immediate;
      if (immediate) expect("right");
    } else {
      immediate = accept("right");
    }
    expect("after");
    sentence_.rule.after = parse_set(sentence_.after_is_inverted);
    return immediate;
  }

  void parse_ban() {
    Rule& rule = sentence_.rule;
    if (accept("nothing")) {
      sentence_.barred_is_inverted = true;
      return;
    }
    sentence_.barred_is_inverted = accept("only");
    if (!sentence_.barred_is_inverted && !accept("no"))
      fail("'no', 'only', 'nothing' or 'eventually'");
    bool names_end = false;
    rule.barred = parse_list(&names_end);
    rule.bars_end = names_end != sentence_.barred_is_inverted;
  }

  EventSet parse_set(bool& inverted) {
    inverted = accept("anything");
    return inverted && !accept("but") ? EventSet{} : parse_list(nullptr);
  }

  /// The comma after the trigger is the one that no event follows.
  bool list_continues() {
    if (accept("or")) return true;
    const bool ban_follows = is(at_ + 1, "no") || is(at_ + 1, "only") || is(at_ + 1, "nothing") ||
                             is(at_ + 1, "eventually");
    const bool ends_list = ban_follows && !is(at_ + 2, "or") && !is(at_ + 2, ",");
    if (ends_list || !accept(",")) return false;
    accept("or");
    return true;
  }

  EventSet parse_list(bool* names_end) {
    EventSet events;
    do {
      if (names_end != nullptr && accept(kEndName)) {
        *names_end = true;
        continue;
      }
      if (at_ == words_.size() || needs_quotes(words_[at_])) fail("an event");
      std::string_view name = words_[at_++];
      if (name.size() > 2 && name.front() == '"' && name.back() == '"') {
        name = name.substr(1, name.size() - 2);
      }
      events = union_of(events, {alphabet_.intern(name, where_)});
    } while (list_continues());
    return events;
  }

  Alphabet& alphabet_;
  const Location& where_;
  std::vector<std::string_view> words_;
  std::size_t at_ = 0;
  Sentence sentence_;
};

}  // namespace

std::string to_sentence(const Rule& rule, const Alphabet& alphabet) {
  // An event that is barred or that renews the rule need not be named as ending it.
  const EventSet lifts = all_events_but(
      union_of(all_events_but(rule.until, alphabet.size()), union_of(rule.after, rule.barred)),
      alphabet.size());
  const bool immediate =
      !lifts.empty() &&
      union_of(lifts, union_of(rule.after, rule.barred)).size() == alphabet.size() &&
      (lifts.size() > 3 || all_events_but(rule.barred, alphabet.size()) == lifts);

  std::string text;
  if (rule.from_start) text = immediate ? "at the start" : "from the start";
  if (!rule.after.empty()) {
    text += fmt::format("{}{}after {}", rule.from_start ? " or " : "", immediate ? "right " : "",
                        spell_shortest(rule.after, alphabet));
  }
  if (!immediate && rule.barred.empty() && rule.bars_end && !lifts.empty()) {
    return fmt::format("{}, eventually {}", text, spell_shortest(lifts, alphabet));
  }
  text += ", " + spell_ban(rule, alphabet);
  return immediate || lifts.empty() ? text : text + " until " + spell_shortest(lifts, alphabet);
}

std::string spell_support(const SupportedRule& rule) {
  return fmt::format("held in {} of {}", with_commas(rule.held), counted(rule.applied, "object"));
}

bool begins_sentence(std::string_view word) {
  constexpr std::array kWords{"after", "right", "from", "at"};
  return std::any_of(kWords.begin(), kWords.end(),
                     [&](const char* first) { return equals_ignoring_case(word, first); });
}

Rule Sentence::bind(std::size_t event_count) const {
  Rule bound = rule;
  if (after_is_inverted) bound.after = all_events_but(rule.after, event_count);
  if (barred_is_inverted) bound.barred = all_events_but(rule.barred, event_count);
  if (until_is_inverted) bound.until = all_events_but(rule.until, event_count);
  return bound;
}

Sentence parse_sentence(std::string_view text, Alphabet& alphabet, const Location& where) {
  return Parser(text, alphabet, where).parse();
}

}  // namespace heddle
