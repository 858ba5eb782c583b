#include "support/scripts.h"

#include <array>

namespace heddle::testing {
namespace {

constexpr std::size_t kLongestBody = 6;
constexpr std::size_t kLongestScript = 16;

/// For each state, stretches of the clients' walks that lead from it back to it.
std::vector<std::vector<Trace>> find_cycles(const Dfa& dfa, const TraceSource& clients,
                                            Random& random) {
  std::vector<std::vector<Trace>> cycles(dfa.size());
  for (int round = 0; round < 100; ++round) {
    const Trace walk = clients(random);
    for (std::size_t at = 0; at < walk.size(); ++at) {
      const StateId state = dfa.run(TraceView(walk).first(at));
      const TraceView body =
          TraceView(walk).subspan(at, std::min(walk.size() - at, 1 + random.below(kLongestBody)));
      if (dfa.run(body, state) == state)
        cycles[index(state)].emplace_back(body.begin(), body.end());
    }
  }
  return cycles;
}

}  // namespace

Scripts::Scripts(const Model& protocol, const TraceSource& clients, std::size_t count,
                 Random& random) {
  const auto cycles = find_cycles(protocol.dfa, clients, random);
  while (scripts_.size() < count) {
    const Trace walk = clients(random);
    if (walk.size() > kLongestScript) continue;
    std::vector<Statement>& script = scripts_.emplace_back();
    StateId state = kStart;
    for (const EventId event : walk) {
      script.push_back({{{event}}});
      state = protocol.dfa.next(state, event);
      const std::vector<Trace>& bodies = cycles[index(state)];
      if (bodies.empty() || !random.chance(0.25)) continue;
      Statement loop{std::vector<Trace>(1 + random.below(2)),
                     std::array{0.7, 3.0, 20.0}[random.below(3)]};
      for (Trace& body : loop.bodies) body = bodies[random.below(bodies.size())];
      script.push_back(std::move(loop));
    }
  }
}

Trace Scripts::operator()(Random& random) const {
  Trace trace;
  for (const auto& [bodies, turns] : scripts_[random.below(scripts_.size())]) {
    if (turns == 0) trace.push_back(bodies[0][0]);
    while (random.chance(turns / (turns + 1)))
      std::ranges::copy(bodies[random.below(bodies.size())], std::back_inserter(trace));
  }
  return trace;
}

}  // namespace heddle::testing
