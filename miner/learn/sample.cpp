#include "learn/sample.h"

#include <cmath>

#include "core/random.h"
#include "learn/log_gamma.h"

namespace heddle {
namespace {

/// More would take longer and seldom change the states. Edges are added from the whole corpus.
constexpr std::size_t kMostEvents = 100'000;

/// Where not everything fits, no one trace may crowd out the others.
std::size_t longest_trace(const Corpus& corpus) {
  return corpus.distinct_length() <= kMostEvents
             ? kMostEvents
             : kMostEvents / std::min<std::size_t>(corpus.size(), 32);
}

/// Objects that do exactly the same are mostly one loop of one client, so they count for little.
double weight_of_repeats(double objects, double distinct) {
  constexpr double kMost = 10;
  return std::clamp(std::sqrt(objects / distinct / 2), 1.0, kMost);
}

/// Traces that share a prefix often share what follows for a reason other than the protocol: a
/// fixture, or a generator that extends its earlier tests. So each node's choices are taken to
/// follow a Dirichlet process around the rates that its last event suggests. The concentration is
/// fitted by maximum likelihood, and an edge's weight becomes the expected number of fresh draws
/// among its traces.
void discount_shared_prefixes(Sample& sample) {
  PrefixTree& tree = sample.tree;
  const Dfa dfa = last_event_automaton(tree);
  const std::vector<StateId> states = run_tree(dfa, tree);
  const auto children = std::span(tree.nodes).subspan(1);
  std::vector<double> choices(tree.size());
  for (const PrefixTree::Node& node : children) choices[node.parent] += node.weight;

  Counts rates = count_symbols(dfa, tree);
  for (const StateId state : rates.states()) {
    const double sum = total(rates.row(state));
    for (double& rate : rates.row(state)) rate /= std::max(sum, 1.0);
  }
  const auto log_rising = [](double x, double n) { return log_gamma(x + n) - log_gamma(x); };
  std::pair<double, double> best{-HUGE_VAL, 1};
  for (const double concentration : {1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 256.0}) {
    double likelihood = 0;
    for (const double count : choices)
      likelihood -= count > 1 ? log_rising(concentration, count) : 0;
    for (const PrefixTree::Node& node : children) {
      if (choices[node.parent] <= 1) continue;
      likelihood +=
          log_rising(concentration * rates(states[node.parent], node.symbol), node.weight);
    }
    best = std::max(best, {likelihood, concentration});
  }
  sample.independence = {1};
  for (PrefixTree::Node& node : children) {
    const double mass = best.second * rates(states[node.parent], node.symbol);
    double draws = 1 + mass * std::log((mass + node.weight - 0.5) / (mass + 0.5));
    // Very many different traces that agree without exception are hardly a coincidence.
    if (node.weight == choices[node.parent])
      draws = std::max<double>(draws, std::sqrt(node.weight));
    sample.independence.push_back(static_cast<float>(draws / node.weight));
    node.weight = static_cast<float>(draws * weight_of_repeats(node.objects, node.weight));
  }
}

/// A pure call's outcome can reveal the state, so only those without outcomes are self-loops.
void add_roles(Frame& frame, const Roles& roles, const Alphabet& alphabet) {
  for (const EventId event : alphabet.events()) {
    const std::string& name = alphabet.name(event);
    if (roles.creates.contains(name)) frame.openers = union_of(frame.openers, {event});
    if (roles.destroys.contains(name)) frame.closers = union_of(frame.closers, {event});
    if (roles.pure.contains(name) && call_of(name) == name) frame.observers.push_back(event);
  }
}

std::vector<TraceId> draw_traces(const Corpus& corpus, std::uint64_t seed) {
  std::vector<TraceId> traces = all_traces(corpus);
  Random(seed).shuffle(traces);
  std::size_t events = 0;
  std::erase_if(traces, [&](TraceId trace) {
    if (events >= kMostEvents) return true;
    events += std::min(first_piece(corpus[trace]).events.size(), longest_trace(corpus));
    return false;
  });
  std::sort(traces.begin(), traces.end());
  return traces;
}

}  // namespace

Sample sample_of(const Corpus& corpus, const MiningOptions& options) {
  const Roles& roles = options.roles;
  Sample sample{PrefixTree(corpus, draw_traces(corpus, options.seed), longest_trace(corpus)),
                find_frame(corpus, false)};
  discount_shared_prefixes(sample);
  // The description knows better which calls end an object.
  if (!roles.destroys.empty()) sample.frame.closers.clear();
  add_roles(sample.frame, roles, corpus.alphabet);
  return sample;
}

Dfa last_event_automaton(const PrefixTree& tree) {
  Dfa dfa(tree.event_count);
  while (dfa.size() <= tree.event_count) dfa.add_state();
  const auto after = [](EventId event) { return static_cast<StateId>(index(event) + 1); };
  for (const PrefixTree::Node& node : std::span(tree.nodes).subspan(1)) {
    const StateId from = node.parent == 0 ? kStart : after(tree.nodes[node.parent].symbol);
    if (node.symbol == tree.end_symbol()) {
      dfa.set_accepting(from);
    } else {
      dfa.set_edge(from, node.symbol, after(node.symbol));
    }
  }
  return dfa;
}

}  // namespace heddle
