#include "learn/sample.h"

#include <cmath>

#include "core/random.h"
#include "learn/fresh_draws.h"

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

/// Different traces that agree without exception are hardly a coincidence if they are very many, or
/// much of the corpus, as in a handshake. The latter counts for about enough to make a state.
double unanimous_draws(double traces, double all_traces) {
  constexpr double kMostByShare = 12;
  return std::max(std::sqrt(traces),
                  std::min(kMostByShare, traces * std::min(1.0, 3 * traces / all_traces)));
}

/// Traces that share a prefix often share what follows for a reason other than the protocol: a
/// fixture, or a generator that extends its earlier tests.
void discount_shared_prefixes(Sample& sample) {
  PrefixTree& tree = sample.tree;
  std::vector<std::uint32_t> prefixes(tree.size());
  std::iota(prefixes.begin(), prefixes.end(), 0);
  const FreshDraws fresh(tree, prefixes);
  const double concentration =
      fresh.fit_concentration(std::array{1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 256.0});
  std::vector<double> choices(tree.size());
  for (const PrefixTree::Node& node : std::span(tree.nodes).subspan(1))
    choices[node.parent] += node.weight;

  sample.independence = {1};
  for (std::size_t i = 1; i < tree.size(); ++i) {
    PrefixTree::Node& node = tree.nodes[i];
    double share = fresh.share(i, concentration);
    if (node.weight == choices[node.parent])
      share = std::max(share, unanimous_draws(node.weight, choices[0]) / node.weight);
    sample.independence.push_back(static_cast<float>(share));
    node.weight *= static_cast<float>(share * weight_of_repeats(node.objects, node.weight));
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

Sample undiscounted(Sample sample) {
  for (std::size_t i = 0; i < sample.tree.size(); ++i)
    sample.tree.nodes[i].weight /= std::exchange(sample.independence[i], 1);
  return sample;
}

}  // namespace heddle
