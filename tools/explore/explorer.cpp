#include "explore/explorer.h"

#include "automata/minimize.h"
#include "core/random.h"
#include "explore/experience.h"
#include "explore/source.h"
#include "learn/deviants.h"
#include "learn/mine.h"
#include "learn/rule_list.h"

namespace heddle::explorer {
namespace {

constexpr std::size_t kSequencesARound = 150;
constexpr std::size_t kLongestWalk = 10;
constexpr int kStillRounds = 5;
/// Each call is tried this often in each state before the model may hold still.
constexpr std::size_t kFewestTries = 20;

class Explorer {
 public:
  Explorer(Runner& runner, const api::Protocol& protocol, std::size_t number, std::uint64_t seed)
      : runner_(runner), number_(number), calls_(explorable_calls(protocol)), random_(seed) {
    for (std::size_t call = 0; call < calls_.size(); ++call)
      (calls_[call]->creates() || !protocol.has_create() ? openers_ : others_).push_back(call);
    if (!protocol.has_create()) others_ = openers_;
  }

  Explored run(std::chrono::duration<double> time) {
    const auto deadline = std::chrono::steady_clock::now() + time;
    const auto has_time = [&] {
      return std::chrono::steady_clock::now() < deadline && !openers_.empty();
    };
    for (int still = 0; has_time() && !result_.holds_still;) {
      for (std::size_t i = 0; i < kSequencesARound && has_time(); ++i) attempt(plan());
      if (alphabet_.size() == 0) break;
      const Dfa before = language();
      hypothesis_ = experience_.explain(alphabet_.size());
      find_ways();
      still = language() == before ? still + 1 : 0;
      result_.holds_still = still >= kStillRounds && std::get<0>(least_tried()) >= kFewestTries;
    }
    if (hypothesis_.has_hidden_state) {
      mine_survivors();
    } else {
      adopt_hypothesis();
    }
    return std::move(result_);
  }

 private:
  struct Run {
    std::vector<Action> actions;
    Trace events;
  };

  /// Without a destroy, an object may end anywhere.
  Dfa language() const {
    Dfa dfa = hypothesis_.dfa;
    const bool has_destroy =
        std::ranges::any_of(others_, [&](std::size_t call) { return calls_[call]->may_destroy(); });
    for (const StateId state : dfa.states())
      dfa.set_accepting(state, dfa.accepting(state) || (!has_destroy && state != kStart));
    return minimize(let_finish(dfa));
  }

  /// For each state, the beginnings of earlier runs that lead there.
  void find_ways() {
    ways_.assign(hypothesis_.dfa.size(), {});
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      StateId state = kStart;
      for (std::size_t i = 0;
           i < runs_[run].events.size() &&
           (state = hypothesis_.dfa.next(state, runs_[run].events[i])) != kNoState;
           ++i)
        ways_[index(state)].emplace_back(run, i + 1);
    }
  }

  std::tuple<std::size_t, StateId, std::size_t> least_tried() {
    std::tuple<std::size_t, StateId, std::size_t> least{SIZE_MAX, kNoState, 0};
    for (const StateId state : Ids<StateId>(ways_.size())) {
      if (ways_[index(state)].empty() || hypothesis_.dfa.accepting(state)) continue;
      for (const std::size_t call : others_)
        least = std::min(least, {hypothesis_.tries[index(state)][call].first, state, call});
    }
    return least;
  }

  Action act(std::size_t call) {
    return {call, static_cast<std::uint32_t>(random_.below(UINT32_MAX))};
  }

  /// Mostly a call that the model allows, since a death ends the run; often the last one again, to
  /// reach what takes several, such as being full.
  std::size_t next_call(StateId state, std::size_t last) {
    std::vector<double> weights;
    for (const std::size_t call : others_) {
      const bool dies = state != kNoState && hypothesis_.tries[index(state)][call].second;
      weights.push_back((calls_[call]->may_destroy() ? 0.3 : 1) * (dies ? 0.1 : 1) *
                        (call == last ? 2 : 1));
    }
    return others_[random_.pick(weights)];
  }

  /// The state that the call most likely leads to.
  StateId guess(StateId state, std::size_t call) {
    std::vector<StateId> targets;
    for (const EventId event : state != kNoState ? hypothesis_.dfa.allowed(state) : Trace()) {
      if (function_of(alphabet_.name(event)) == calls_[call]->event)
        targets.push_back(hypothesis_.dfa.next(state, event));
    }
    return targets.empty() ? kNoState : targets[random_.below(targets.size())];
  }

  std::vector<Action> plan() {
    auto [tries, state, call] = least_tried();
    std::vector<Action> actions;
    if (state == kNoState || random_.chance(0.3)) {
      state = kStart;
      call = openers_[random_.below(openers_.size())];
    } else {
      ++hypothesis_.tries[index(state)][call].first;
      // The shortest of three ways, so that tries gather on few prefixes; half the time with other
      // arguments.
      const auto way = [&, at = state] {
        return ways_[index(at)][random_.below(ways_[index(at)].size())];
      };
      const auto [run, length] =
          std::ranges::min({way(), way(), way()}, {}, [](auto one) { return one.second; });
      actions.assign(runs_[run].actions.begin(),
                     runs_[run].actions.begin() + static_cast<std::ptrdiff_t>(length));
      if (random_.chance(0.5))
        std::ranges::transform(actions, actions.begin(),
                               [&](Action action) { return act(action.call); });
    }
    for (std::size_t i = 0; i < kLongestWalk && !others_.empty(); ++i) {
      actions.push_back(act(call));
      if (calls_[call]->may_destroy()) break;
      state = guess(state, call);
      call = next_call(state, call);
    }
    return actions;
  }

  void attempt(const std::vector<Action>& actions) {
    const Trial trial = runner_.run(number_, actions);
    if (trial.uncallable) {
      result_.uncallable.push_back(calls_[*trial.uncallable]->function);
      for (std::vector<std::size_t>* list : {&openers_, &others_})
        std::erase(*list, *trial.uncallable);
      return;
    }
    ++result_.sequences;
    Run& run = runs_.emplace_back(actions);
    std::vector<Experience::Step> steps;
    for (const std::string& event : trial.events) {
      const api::Call& call = *calls_[actions[steps.size()].call];
      const bool applies =
          !call.when || std::ranges::any_of(*call.when, [&](const std::string& outcome) {
            return event.ends_with(':' + outcome);
          });
      run.events.push_back(alphabet_.intern(event));
      steps.push_back(
          {actions[steps.size()].call, run.events.back(), call.may_destroy() && applies});
    }
    if (trial.has_died) steps.push_back({actions[steps.size()].call, Experience::kDeath, false});
    result_.deaths += trial.has_died ? 1 : 0;
    experience_.add(steps);
  }

  void mine_survivors() {
    result_.survivors = Corpus(alphabet_);
    MiningOptions options{.use_transformer = false};
    for (Run& run : runs_) {
      if (run.events.empty()) continue;
      const bool was_destroyed = calls_[run.actions[run.events.size() - 1].call]->may_destroy();
      if (was_destroyed) options.roles.destroys.insert(alphabet_.name(run.events.back()));
      if (!was_destroyed) run.events.push_back(kGap);
      result_.survivors.add(run.events);
    }
    result_.model = mine(result_.survivors, options).model;
  }

  void adopt_hypothesis() {
    Model& model = result_.model = {.miner = "explore", .alphabet = alphabet_, .dfa = language()};
    Corpus& survivors = result_.survivors = Corpus(alphabet_);
    for (Run& run : runs_) {
      run.events.resize(find_departure(model.dfa, run.events).value_or(run.events.size()));
      if (run.events.empty()) continue;
      if (!model.dfa.accepts(run.events)) run.events.push_back(kGap);
      survivors.add(run.events);
    }
    if (survivors.size() == 0) return;
    const Corpus sorted = sort_corpus(survivors).corpus;
    model.dfa = project(model, sorted.alphabet);
    model.alphabet = sorted.alphabet;
    model.rules = list_rules(model.dfa, PrefixTree(sorted, all_traces(sorted)), sorted);
    model = sorted_by_name(model);
  }

  Runner& runner_;
  std::size_t number_;
  std::vector<const api::Call*> calls_;
  std::vector<std::size_t> openers_;
  std::vector<std::size_t> others_;
  Random random_;
  Alphabet alphabet_;
  Experience experience_;
  Experience::Hypothesis hypothesis_{Dfa(0), {{}}};
  std::vector<Run> runs_;
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> ways_;
  Explored result_;
};

}  // namespace

Explored explore_protocol(Runner& runner, const api::Description& description, std::size_t protocol,
                          std::uint64_t seed, std::chrono::duration<double> time) {
  return Explorer(runner, description[protocol], protocol, seed).run(time);
}

}  // namespace heddle::explorer
