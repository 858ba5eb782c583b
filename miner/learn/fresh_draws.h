#pragma once

#include "learn/counts.h"

namespace heddle {

/// How many of a tree's choices are independent, if those that are made in one context tend to
/// repeat each other. Each context's choices follow a Dirichlet process around the rates that the
/// last event suggests.
class FreshDraws {
 public:
  /// `contexts` has a number for each node. Nodes that share one have the same last event.
  FreshDraws(const PrefixTree& tree, std::span<const std::uint32_t> contexts);

  /// The likeliest of `candidates`. It is low where a context foretells more than its last event.
  double fit_concentration(std::span<const double> candidates) const;

  /// The expected share of fresh draws among the choices like that of `node`.
  double share(std::size_t node, double concentration) const;

 private:
  struct Choice {
    double weight;
    double rate;
  };

  std::vector<double> totals_;  ///< For each context.
  std::vector<Choice> choices_;
  std::vector<std::uint32_t> choice_of_node_;
};

/// The automaton that remembers the last event and nothing else.
Dfa last_event_automaton(const PrefixTree& tree);

}  // namespace heddle
