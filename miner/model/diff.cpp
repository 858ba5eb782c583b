#include "model/diff.h"

#include <fmt/ranges.h>

#include <set>

#include "automata/explore.h"
#include "automata/minimize.h"
#include "automata/paths.h"

namespace heddle {
namespace {

/// More than anyone reads, and each costs a search.
constexpr std::size_t kMostWitnesses = 1000;

/// Both are minimal, so every edge is on some finished trace.
std::vector<Witness> only_in(const Dfa& first, const Dfa& second, const Alphabet& alphabet) {
  using Pair = std::pair<StateId, StateId>;
  std::vector<Pair> pairs;
  const Dfa both = explore(
      first.event_count(), Pair{kStart, kStart},
      [&](Pair at) { return pairs.push_back(at), false; },
      [&](Pair at, EventId event) {
        const Pair to{first.next(at.first, event), second.next(at.second, event)};
        return to.first != kNoState && to.second != kNoState ? std::optional(to) : std::nullopt;
      });
  const ShortestPaths paths(both);
  std::vector<Witness> witnesses;
  std::set<std::pair<StateId, EventId>> shown;
  for (const StateId state : both.states()) {
    const auto [own, other] = pairs[index(state)];
    if (first.accepting(own) && !second.accepting(other) && shown.emplace(own, kGap).second) {
      const Trace trace = paths.to(state);
      witnesses.push_back({alphabet.names(trace), trace.size()});
    }
    for (const EventId event : first.allowed(own)) {
      if (second.allows(other, event) || witnesses.size() >= kMostWitnesses ||
          !shown.emplace(own, event).second)
        continue;
      Trace trace = paths.to(state);
      const std::size_t position = trace.size();
      trace.push_back(event);
      std::ranges::copy(*shortest_trace(first, first.next(own, event)), std::back_inserter(trace));
      witnesses.push_back({alphabet.names(trace), position});
    }
  }
  std::ranges::sort(witnesses, {}, [](const Witness& witness) {
    return std::tuple(witness.trace.size(), witness.position, witness.trace);
  });
  return witnesses;
}

std::vector<std::string> deadlines_only_in(const Model& first, const Model& second) {
  std::vector<std::string> sentences;
  sentences.reserve(first.deadlines.size());
  for (const Deadline& deadline : first.deadlines) sentences.push_back(to_sentence(deadline));
  for (const Deadline& deadline : second.deadlines) std::erase(sentences, to_sentence(deadline));
  return sentences;
}

}  // namespace

ModelDiff diff(const Model& before, const Model& after) {
  Alphabet alphabet = before.alphabet;
  alphabet.adopt(after.alphabet);
  alphabet = alphabet.sorted();
  const Dfa old_dfa = minimize(project(before, alphabet));
  const Dfa new_dfa = minimize(project(after, alphabet));
  return {only_in(new_dfa, old_dfa, alphabet), only_in(old_dfa, new_dfa, alphabet),
          deadlines_only_in(before, after), deadlines_only_in(after, before)};
}

std::string spell(const Witness& witness) {
  std::vector<std::string> words = witness.trace;
  if (witness.position == words.size()) words.emplace_back(kEndName);
  words[witness.position] = '[' + words[witness.position] + ']';
  return fmt::format("{}", fmt::join(words, " "));
}

std::string spell(const ModelDiff& changes) {
  std::string text;
  for (const Witness& witness : changes.added) text += fmt::format("+ {}\n", spell(witness));
  for (const Witness& witness : changes.removed) text += fmt::format("- {}\n", spell(witness));
  for (const std::string& sentence : changes.dropped_deadlines)
    text += fmt::format("+ missing the deadline: {}\n", sentence);
  for (const std::string& sentence : changes.new_deadlines)
    text += fmt::format("- missing the deadline: {}\n", sentence);
  return text;
}

}  // namespace heddle
