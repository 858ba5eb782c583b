#pragma once

// Rules as people read and write them:
//
//   after push, no isEmpty:TRUE until makeEmpty or topAndPop
//   from the start or after close, only open until open
//   after open, eventually close
//   right after lock, no lock
//   after close, nothing

#include "core/alphabet.h"
#include "rules/rule.h"

namespace heddle {

std::string to_sentence(const Rule& rule, const Alphabet& alphabet);

/// "held in 4,212 of 4,212 objects".
std::string spell_support(const SupportedRule& rule);

/// Whether a line that begins with this word is a sentence.
bool begins_sentence(std::string_view word);

/// A parsed sentence. Words such as "only" speak of all events, so it becomes a rule only once
/// the alphabet is complete.
struct Sentence {
  Rule rule;
  bool after_is_inverted = false;
  bool barred_is_inverted = false;
  bool until_is_inverted = false;

  Rule bind(std::size_t event_count) const;
};

/// Adds the events that it names to `alphabet`.
Sentence parse_sentence(std::string_view text, Alphabet& alphabet, const Location& where);

}  // namespace heddle
