#pragma once

// Small values for tests: written out, or drawn from a seed.

#include "automata/nfa.h"
#include "core/random.h"
#include "model/model.h"

namespace heddle::testing {

/// "open read ... close". New events are added to `alphabet`.
Trace trace_of(std::string_view text, Alphabet& alphabet);

/// Each trace `times` times.
Corpus corpus_of(const std::vector<std::string>& traces, std::uint64_t times = 1);

bool accepts(const Model& model, std::string_view trace);

Dfa random_dfa(Random& random, std::size_t most_states, std::size_t event_count);
Nfa random_nfa(Random& random, std::size_t most_states, std::size_t event_count);
Rule random_rule(Random& random, std::size_t event_count);
Trace random_trace(Random& random, std::size_t longest, std::size_t event_count);

/// "e0", "e1" and so on.
Alphabet numbered_alphabet(std::size_t event_count);

/// Every trace of up to `longest` events, shortest first.
std::vector<Trace> every_trace(std::size_t event_count, std::size_t longest);

/// The diagnostic that `action` throws, or "no error".
template <class Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.diagnostic();
  }
  return "no error";
}

}  // namespace heddle::testing
