#pragma once

// A model as people write it:
//
//   protocol door                 # optional
//   start shut                    # the first state named, by default
//   end shut                      # every state, by default
//   shut -> ajar on open kick
//   ajar -> shut on close
//   after kick, no open until repair
//   after open, close within 30 s
//   ltl G(kick -> F repair)
//
// A trace must follow the edges, if there are any, and keep every rule.

#include "model/model.h"
#include "model/named_automaton.h"
#include "rules/sentence.h"

namespace heddle {

struct Spec {
  std::string text;
  std::string protocol;
  Alphabet alphabet;
  NamedAutomaton automaton;
  bool names_ends = false;
  std::vector<Sentence> sentences;
  std::vector<std::string> formulas;
  std::vector<Deadline> deadlines;
};

Spec parse_spec(std::string text, const std::string& file);
Spec read_spec(const std::string& path);

/// Without edges, it allows every event that no rule bars, including those that it does not name.
Model to_model(const Spec& spec);

/// The spec's rules alone.
Model rules_of(const Spec& spec);

/// The spec's rules over `alphabet`, which has all of its events.
std::vector<Rule> bind_rules(const Spec& spec, const Alphabet& alphabet);

/// The text that the model was read from, if it was a spec.
std::string to_spec(const Model& model);

/// Parts of a spec's text, with a line end after each line.
std::string spell_edges(std::vector<Edge> edges, std::span<const std::string> states,
                        const Alphabet& alphabet);
std::string spell_automaton(const Model& model);
std::string spell_rules(std::span<const SupportedRule> rules, const Alphabet& alphabet);

std::string spell_deadlines(std::span<const Deadline> deadlines);

}  // namespace heddle
