#pragma once

#include "automata/dfa.h"
#include "automata/ltl.h"
#include "traces/corpus.h"

namespace heddle {

/// A formula whose atoms are all events, as in a spec. A call stands for each of its outcomes.
ltl::Formula parse_formula(std::string_view text, const Location& where);
Dfa to_dfa(const ltl::Formula& formula, const Alphabet& alphabet);

struct TemplateOptions {
  /// Atoms that are events and not variables, besides those in quotes.
  std::vector<std::string> fixed_events;
  bool allow_same_bindings = false;
  std::uint64_t min_support = 0;
  double min_confidence = 1;
};

/// A template with an event for each variable.
///
/// A conjunct "G p" is put to the test at each position, and any other once a trace; "p -> q" only
/// where p holds. `potential` counts those tests over all objects, and `support` those it passed.
struct Instance {
  std::vector<std::pair<std::string, std::string>> bindings;  ///< Variable and event.
  std::string text;                                           ///< As a spec would have it.
  std::uint64_t support = 0;
  std::uint64_t potential = 0;

  double confidence() const {
    return support == potential ? 1 : static_cast<double>(support) / static_cast<double>(potential);
  }
};

/// The instances that reach the thresholds, in the order of their events' names. Traces with a gap
/// are left out, since a formula may speak of any part of a trace.
std::vector<Instance> mine_template(const ltl::Formula& formula, const Corpus& corpus,
                                    const TemplateOptions& options);

}  // namespace heddle
