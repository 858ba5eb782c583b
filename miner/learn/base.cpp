#include "learn/base.h"

#include <algorithm>
#include <map>
#include <set>

#include "automata/explore.h"
#include "automata/minimize.h"
#include "learn/deviants.h"
#include "learn/evidence.h"
#include "model/state_names.h"

namespace heddle {
namespace {

/// Adds edges to a written automaton where traces leave it. The mined one says where they lead.
class Extender {
 public:
  Extender(const Spec& base, const Model& mined, Alphabet events)
      : written_{.alphabet = base.alphabet, .matches_calls = true},
        automaton_(base.automaton),
        names_ends_(base.names_ends),
        mined_(dfa_over(mined, events)),
        mined_names_(state_names(mined)),
        events_(std::move(events)),
        alphabet_(base.alphabet),
        votes_(mined.dfa.size()) {
    for (const Edge& edge : automaton_.nfa.edges) targets_[{edge.from, edge.event}].insert(edge.to);
  }

  /// With `may_add` unset it only notes which states of the two automata go together.
  void follow(const Piece& piece, bool may_add) {
    std::set<StateId> states(automaton_.nfa.initial.begin(), automaton_.nfa.initial.end());
    StateId mined = kStart;
    for (const EventId event : piece.events) {
      const EventId label = label_of(event);
      const StateId mined_next = mined_.next(mined, event);
      std::set<StateId> next;
      for (const StateId state : states) {
        ++votes_[index(mined)][state];
        next.insert(targets_[{state, label}].begin(), targets_[{state, label}].end());
      }
      if (next.empty() && !may_add) return;
      if (next.empty()) {
        const StateId from = *states.begin();
        added_.push_back({from, label, mined_next == mined ? from : counterpart(mined_next)});
        next = targets_[{from, label}] = {added_.back().to};
      }
      states = std::move(next);
      mined = mined_next;
    }
    for (const StateId state : states) ++votes_[index(mined)][state];
    std::vector<StateId>& ends = automaton_.nfa.accepting;
    if (may_add && piece.ends && names_ends_ &&
        std::ranges::find_first_of(ends, states) == ends.end()) {
      ends.push_back(*states.begin());
      added_ends_ += ' ' + automaton_.names[index(ends.back())];
    }
  }

  std::string additions() const {
    return spell_edges(added_, automaton_.names, alphabet_) +
           (added_ends_.empty() ? "" : "end" + added_ends_ + '\n');
  }

 private:
  EventId label_of(EventId event) {
    const auto own = match_event(written_, events_.name(event));
    return own ? *own : alphabet_.intern(events_.name(event));
  }

  StateId counterpart(StateId mined) {
    const auto& votes = votes_[index(mined)];
    if (!votes.empty())
      return std::ranges::max_element(votes, {}, [](auto vote) { return vote.second; })->first;
    std::string name = mined_names_[index(mined)];
    while (automaton_.ids.contains(name)) name += '_';
    return automaton_.state(name, {});
  }

  Model written_;
  NamedAutomaton automaton_;
  bool names_ends_;
  Dfa mined_;
  std::vector<std::string> mined_names_;
  Alphabet events_;
  Alphabet alphabet_;
  std::map<std::pair<StateId, EventId>, std::set<StateId>> targets_;
  std::vector<std::map<StateId, std::uint64_t>> votes_;
  std::vector<Edge> added_;
  std::string added_ends_;
};

/// Mined rules are left out, since they could bar what the person has allowed.
std::string additions_to(const Spec& base, const Model& mined, const Corpus& corpus) {
  if (base.automaton.nfa.edges.empty()) return spell_automaton(mined);
  Extender extender(base, mined, corpus.alphabet);
  for (const bool may_add : {false, true}) {
    for (const TraceId trace : corpus.traces())
      extender.follow(first_piece(corpus[trace]), may_add);
  }
  return extender.additions();
}

/// What the written rules bar needs no evidence.
void trust_rules(Model& model, const Spec& spec) {
  const Dfa rules = project(rules_of(spec), model.alphabet);
  Table<std::uint8_t> allowed(model.dfa.size(), model.dfa.event_count());
  using Pair = std::pair<StateId, StateId>;
  const auto note_end = [&](Pair at) {
    return (allowed(at.first, allowed.end_symbol()) |= rules.accepting(at.second) ? 1 : 0) != 0;
  };
  explore(model.dfa.event_count(), Pair{kStart, kStart}, note_end,
          [&](Pair at, EventId event) -> std::optional<Pair> {
            if (rules.allows(at.second, event)) allowed(at.first, event) = 1;
            if (!model.dfa.allows(at.first, event)) return std::nullopt;
            return Pair{model.dfa.next(at.first, event), rules.next(at.second, event)};
          });
  for (const StateId state : allowed.states()) {
    for (const EventId symbol : allowed.symbols()) {
      if (allowed(state, symbol) == 0) model.evidence->sureness(state, symbol) = 1;
    }
  }
}

}  // namespace

Mined mine_on(const Spec& base, const Corpus& corpus, const MiningOptions& options) {
  const Dfa rules = project(rules_of(base), corpus.alphabet);
  Corpus lawful(corpus.alphabet);
  std::vector<TraceId> original;
  for (const TraceId trace : corpus.traces()) {
    if (find_departure(rules, corpus[trace])) continue;
    lawful.add_from(corpus, trace, corpus[trace]);
    original.push_back(trace);
  }
  if (lawful.size() == 0)
    throw Error("every trace breaks a rule of the base; 'heddle check' shows how");
  Mined mined = mine(lawful, options);

  Deviants deviants;
  for (const Deviation& deviation : mined.deviations)
    deviants.emplace(deviation.trace, deviation.position);
  Corpus kept = without(lawful, deviants);
  const std::string additions = additions_to(base, mined.model, sort_corpus(kept).corpus);
  const Spec spec = parse_spec(
      additions.empty() ? base.text : base.text + "\n# Mined from traces.\n" + additions, "");
  const Model model = to_model(spec);

  kept.alphabet.adopt(model.alphabet);
  Model joined{.protocol = base.protocol,
               .miner = options.miner,
               .formulas = spec.formulas,
               .deadlines = spec.deadlines,
               .matches_calls = true,
               .spec_text = spec.text};
  const Corpus sorted = sort_corpus(kept).corpus;
  joined.alphabet = sorted.alphabet;
  joined.dfa = minimize(dfa_over(model, joined.alphabet));
  joined.evidence = gather_evidence(joined.dfa, sorted, sample_of(sorted, options), options.roles);
  trust_rules(joined, spec);
  joined.rules = measure_support(bind_rules(spec, joined.alphabet), sorted);

  // What the person allows is no deviation, however rare.
  const Dfa allowed = dfa_over(joined, lawful.alphabet);
  std::erase_if(mined.deviations, [&](const Deviation& deviation) {
    return !find_departure(allowed, lawful[deviation.trace]);
  });
  for (Deviation& deviation : mined.deviations) deviation.trace = original[index(deviation.trace)];
  return {sorted_by_name(joined), std::move(mined.deviations)};
}

}  // namespace heddle
