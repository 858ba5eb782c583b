#include "support/generator.h"

#include <cmath>

#include "automata/minimize.h"
#include "automata/nfa.h"

namespace heddle::testing {
namespace {

constexpr std::size_t kClients = 4;
constexpr std::size_t kLongestTrace = 200;

class ProtocolBuilder {
 public:
  ProtocolBuilder(Random& random, std::size_t phases, std::size_t events)
      : random_(random), phases_(phases), events_(events) {}

  Model build() {
    const bool has_destroy = random_.chance(0.8);
    const auto dead = static_cast<StateId>(phases_ + 1);
    nfa_ = {phases_ + 2, 0, {kStart}, {dead}};
    add(kStart, fresh("create"), phase(0));
    if (random_.chance(0.3)) add(kStart, fresh("create"), any_phase());
    const EventId finish = has_destroy ? fresh("destroy") : EventId{};
    for (const StateId state : some_phases(0.5)) {
      if (has_destroy) add(state, finish, dead);
      if (!has_destroy) nfa_.accepting.push_back(state);
    }
    for (std::size_t next = 1; next < phases_; ++next) {
      add(phase(random_.chance(0.6) ? next - 1 : random_.below(next)), mover(), phase(next));
    }
    while (alphabet_.size() < events_) add_call();
    nfa_.event_count = alphabet_.size();
    return {.protocol = "generated", .alphabet = alphabet_, .dfa = minimize(determinize(nfa_))};
  }

 private:
  static StateId phase(std::size_t number) { return static_cast<StateId>(number + 1); }
  StateId any_phase() { return phase(random_.below(phases_)); }

  std::vector<StateId> some_phases(double share) {
    const StateId certain = any_phase();
    std::vector<StateId> states;
    for (std::size_t number = 0; number < phases_; ++number) {
      if (phase(number) == certain || random_.chance(share)) states.push_back(phase(number));
    }
    return states;
  }

  EventId fresh(std::string_view stem) {
    return alphabet_.intern(fmt::format("{}{}", stem, alphabet_.size()));
  }

  /// Sometimes a call that already leads elsewhere, so the last event does not tell the state.
  EventId mover() {
    if (movers_.empty() || random_.chance(0.75)) return movers_.emplace_back(fresh("move"));
    return movers_[random_.below(movers_.size())];
  }

  void add(StateId from, EventId event, StateId to) {
    const auto is_taken = [&](const Edge& edge) {
      return edge.from == from && edge.event == event;
    };
    if (std::ranges::none_of(nfa_.edges, is_taken)) nfa_.edges.push_back({from, event, to});
  }

  void add_call() {
    const double kind = random_.unit();
    if (kind < 0.4) {
      const EventId event = mover();
      const StateId to = any_phase();
      for (const StateId from : some_phases(0.25)) add(from, event, to);
    } else if (kind < 0.85) {
      const EventId event = fresh("work");
      for (const StateId state : some_phases(random_.chance(0.2) ? 1 : 0.15))
        add(state, event, state);
    } else {
      const std::string name = fmt::format("is{}", alphabet_.size());
      const std::vector<StateId> where_true = some_phases(0.3);
      for (const StateId state : some_phases(0.9)) {
        const bool holds = std::ranges::count(where_true, state) > 0;
        add(state, alphabet_.intern(name + (holds ? ":TRUE" : ":FALSE")), state);
      }
    }
  }

  Random& random_;
  std::size_t phases_;
  std::size_t events_;
  Alphabet alphabet_;
  Nfa nfa_;
  std::vector<EventId> movers_;
};

bool uses_every_event(const Dfa& dfa) {
  std::vector<bool> used(dfa.event_count());
  dfa.for_each_edge([&](StateId, EventId event, StateId) { used[index(event)] = true; });
  return std::ranges::count(used, false) == 0;
}

/// Exponentially distributed, raised to `skew`: with 1, one in ten is below a tenth of the mean.
double skewed_weight(Random& random, double skew) {
  return std::pow(-std::log(1 - random.unit()), skew) + 1e-3;
}

}  // namespace

Model generate_protocol(Random& random) {
  const std::size_t phases = 2 + random.below(7);
  for (;;) {
    Model model = ProtocolBuilder(random, phases, 7 + random.below(12)).build();
    const std::size_t states = model.dfa.size();
    if (states > phases && states <= 10 && model.alphabet.size() <= 18 &&
        uses_every_event(model.dfa)) {
      return model;
    }
  }
}

Clients::Clients(Model protocol, Habits habits, Random& random)
    : protocol_(std::move(protocol)), habits_(habits) {
  const Dfa& dfa = protocol_.dfa;
  for (std::size_t client = 0; client < kClients; ++client) {
    shares_.push_back(1 / static_cast<double>(client + 1));
    Table<double>& weights = preferences_.emplace_back(dfa.size(), dfa.event_count());
    for (const EventId symbol : weights.symbols()) {
      const bool is_end = symbol == weights.end_symbol();
      double liking = habits == Habits::kByState
                          ? 1
                          : skewed_weight(random, habits == Habits::kByEvent ? 1.5 : 1);
      // Objects do some work before they end.
      if (is_end || protocol_.alphabet.name(symbol).starts_with("destroy"))
        liking = (0.2 + liking) / 3;
      for (const StateId state : dfa.states()) {
        if (is_end ? !dfa.accepting(state) : !dfa.allows(state, symbol)) continue;
        const double skew = habits == Habits::kByState ? 1.5 : 0.7;
        weights(state, symbol) =
            liking * (habits == Habits::kByEvent ? 1 : skewed_weight(random, skew));
      }
    }
  }
}

Trace Clients::operator()(Random& random) const {
  for (;;) {
    const Table<double>& preferences = preferences_[random.pick(shares_)];
    Trace trace;
    for (StateId state = kStart; trace.size() < kLongestTrace;
         state = protocol_.dfa.next(state, trace.back())) {
      std::vector<double> weights(preferences.row(state).begin(), preferences.row(state).end());
      if (habits_ == Habits::kBursty && !trace.empty()) weights[index(trace.back())] *= 2.5;
      const auto symbol = static_cast<EventId>(random.pick(weights));
      if (symbol == preferences.end_symbol()) return trace;
      trace.push_back(symbol);
    }
  }
}

Trace with_fault(const TraceSource& source, const Model& protocol, Random& random) {
  const Alphabet& alphabet = protocol.alphabet;
  for (;;) {
    Trace trace = source(random);
    const std::size_t position = random.below(trace.size() + 1);
    const auto event = static_cast<EventId>(random.below(alphabet.size()));
    const StateId state = protocol.dfa.run(TraceView(trace).first(position));
    if (std::ranges::any_of(protocol.dfa.allowed(state), [&](EventId allowed) {
          return call_of(alphabet.name(allowed)) == call_of(alphabet.name(event));
        })) {
      continue;
    }
    trace.insert(trace.begin() + static_cast<std::ptrdiff_t>(position), event);
    return trace;
  }
}

}  // namespace heddle::testing
