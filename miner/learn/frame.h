#pragma once

#include "learn/counts.h"
#include "rules/rule.h"

namespace heddle {

/// What nearly every protocol has, and so is assumed on far less evidence than anything else:
/// calls that begin an object, calls that end it, and calls that leave it as it is.
struct Frame {
  EventSet openers;
  EventSet closers;
  EventSet observers;

  /// Gives the start a state of its own if there are openers, leads every closer to a state that
  /// has nothing but the end, and makes observers self-loops. The result fits the tree.
  Dfa impose(const Dfa& dfa, const PrefixTree& tree) const;

  /// Whether `state` is neither of those two.
  bool is_inner(const Dfa& dfa, StateId state) const;

  /// Whether learning may choose where this event leads.
  bool is_free(EventId event) const {
    return !contains(closers, event) && !contains(observers, event);
  }
};

/// The events that come first and nowhere else, and those that come last and nowhere else.
/// With `tolerant`, a few objects among many may be exceptions.
Frame find_frame(const Corpus& corpus, bool tolerant);

/// Whether `brief` lasts one step only: most calls that stay in `lasting` lead there from `brief`.
bool is_idiom(const Dfa& dfa, StateId lasting, StateId brief);

/// The events that seem to change the state of `dfa`, but only for one step. A real state of the
/// object would outlast the calls that just observe it, so this is a client's idiom, such as asking
/// for a size before each indexed access.
EventSet find_idiom_events(const Dfa& dfa, const Counts& counts);

}  // namespace heddle
