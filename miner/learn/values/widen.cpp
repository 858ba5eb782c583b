#include "learn/values/widen.h"

#include <set>

#include "automata/minimize.h"
#include "automata/nfa.h"
#include "automata/product.h"
#include "core/sort_unique.h"
#include "learn/completion.h"
#include "learn/evidence.h"
#include "learn/values/guards.h"

namespace heddle {
namespace {

constexpr std::size_t kMostStates = 200;
/// The distinct traces through a state from which its absences count.
constexpr std::size_t kManyTraces = 50;

/// The automaton whose states are the truths of the guards' atoms that were seen.
class GuardedMachine {
 public:
  explicit GuardedMachine(const Corpus& corpus)
      : situations_(corpus),
        effects_(corpus.alphabet.size()),
        nfa_{0, corpus.alphabet.size(), {kStart}, {kDestroyed}} {
    for (const EventId event : corpus.alphabet.events()) {
      const std::vector<Atom>& guard = effects_[index(event)].guard =
          find_guard(event, situations_, corpus);
      atoms_.insert(atoms_.end(), guard.begin(), guard.end());
    }
    sort_unique(atoms_);
  }

  Nfa build() {
    for (const Situations::Step& birth : situations_.births)
      nfa_.edges.push_back({kStart, birth.event, state_of(birth.after)});
    for (const auto& [step, weight] : situations_.steps) add_seen(step);
    const bool ends_alive = situations_.ends != std::vector{kNoSample};
    for (const auto& [truths, state] : states_) {
      if (ends_alive) nfa_.accepting.push_back(state.id);
      for (const EventId event : Ids<EventId>(effects_.size())) add_untried(truths, event);
    }
    nfa_.state_count = states_.size() + 2;
    return nfa_;
  }

 private:
  static constexpr StateId kDestroyed{1};
  using Truths = std::vector<bool>;
  struct State {
    StateId id;
    Situation example;
  };
  struct Effect {
    std::vector<Atom> guard;
    std::set<StateId> tried_in;
    bool leaves_alive = false;
    std::set<std::pair<std::size_t, bool>> changes;  ///< Atoms, and what it has turned them to.
  };

  Truths truths_in(Situation situation) const {
    Truths truths;
    for (const Atom& atom : atoms_) truths.push_back(atom.holds(situations_, situation));
    return truths;
  }

  StateId state_of(Situation situation) {
    if (situation == kNoSample) return kDestroyed;
    return states_
        .try_emplace(truths_in(situation),
                     State{static_cast<StateId>(states_.size() + 2), situation})
        .first->second.id;
  }

  void add_seen(const Situations::Step& step) {
    Effect& effect = effects_[index(step.event)];
    nfa_.edges.push_back({state_of(step.before), step.event, state_of(step.after)});
    effect.tried_in.insert(nfa_.edges.back().from);
    if (step.after == kNoSample) return;
    effect.leaves_alive = true;
    for (std::size_t i = 0; i < atoms_.size(); ++i) {
      const bool now = atoms_[i].holds(situations_, step.after);
      if (now != atoms_[i].holds(situations_, step.before)) effect.changes.emplace(i, now);
    }
  }

  /// The event does what it does elsewhere, if that leads to a state that exists.
  void add_untried(Truths truths, EventId event) {
    const State from = states_.at(truths);
    const Effect& effect = effects_[index(event)];
    const auto holds = [&](const Atom& atom) { return atom.holds(situations_, from.example); };
    if (effect.tried_in.empty() || effect.tried_in.contains(from.id) ||
        !std::ranges::all_of(effect.guard, holds))
      return;
    for (const auto& [atom, now] : effect.changes) {
      if (!effect.changes.contains({atom, !now})) truths[atom] = now;
    }
    const auto to = states_.find(truths);
    nfa_.edges.push_back({from.id, event,
                          !effect.leaves_alive  ? kDestroyed
                          : to != states_.end() ? to->second.id
                                                : from.id});
  }

  Situations situations_;
  std::vector<Effect> effects_;
  std::vector<Atom> atoms_;
  std::map<Truths, State> states_;
  Nfa nfa_;
};

std::vector<std::size_t> count_traces_through(const Dfa& dfa, const Corpus& corpus) {
  std::vector<std::size_t> counts(dfa.size());
  std::vector<std::optional<TraceId>> latest(dfa.size());
  for (const TraceId trace : corpus.traces()) {
    StateId state = kStart;
    for (const EventId event : first_piece(corpus[trace]).events) {
      state = dfa.next(state, event);
      if (std::exchange(latest[index(state)], trace) != trace) ++counts[index(state)];
    }
  }
  return counts;
}

}  // namespace

Dfa widen_by_values(const Dfa& dfa, const Corpus& corpus, const Sample& sample,
                    const Roles& roles) {
  const Evidence evidence = gather_evidence(dfa, corpus, sample, roles);
  const std::vector<std::size_t> traces = count_traces_through(dfa, corpus);
  const auto is_barred = [&](StateId state, EventId symbol) {
    return traces[index(state)] >= kManyTraces &&
           evidence.sureness(state, symbol) >= Evidence::kSure;
  };
  Dfa wide = complete(dfa);
  for (const StateId state : dfa.states()) {
    wide.set_accepting(state, !is_barred(state, evidence.sureness.end_symbol()));
    for (const EventId event : dfa.events()) {
      if (is_barred(state, event)) wide.set_edge(state, event, kNoState);
    }
  }
  try {
    const Dfa guarded = minimize(determinize(GuardedMachine(corpus).build(), kMostStates));
    return guarded.edge_count() == 0 ? dfa : intersect(minimize(wide), guarded, kMostStates);
  } catch (const TooManyStates&) {
    return dfa;
  }
}

}  // namespace heddle
