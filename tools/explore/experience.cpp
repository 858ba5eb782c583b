#include "explore/experience.h"

#include <algorithm>
#include <optional>
#include <set>

namespace heddle::explorer {
namespace {

using Node = Experience::Node;
using Results = Experience::Results;

constexpr std::size_t kMostStates = 40;
/// With more such calls, the object has so much hidden state that no result is taken for certain.
constexpr std::size_t kFewUncertain = 3;
constexpr double kChance = 1e-4;

class Merger {
 public:
  explicit Merger(std::vector<Node> nodes) : nodes_(std::move(nodes)) {
    for (const Node& node : nodes_) {
      for (const auto& [call, results] : node.calls) {
        if (results.counts.size() > 1) uncertain_.insert(call);
      }
    }
  }

  Experience::Hypothesis run(std::size_t event_count) {
    for (std::size_t* edge = nullptr; (edge = most_tried_blue()) != nullptr;) {
      const std::size_t blue = *edge;
      std::optional<std::pair<std::size_t, std::size_t>> best;
      // Nothing returns to the start, where there is no object.
      for (const std::size_t red : std::span(reds_).subspan(1)) {
        *edge = red;
        const std::optional<std::size_t> score = agreement(red, blue);
        if ((score || reds_.size() == kMostStates) && (!best || score.value_or(0) > best->first))
          best = {score.value_or(0), red};
      }
      *edge = best ? best->second : blue;
      if (best)
        fold(best->second, blue);
      else
        reds_.push_back(blue);
    }
    return hypothesis(event_count);
  }

 private:
  static bool is_legal(const Node& node, EventId event) {
    return std::ranges::none_of(node.calls, [&](const auto& call) {
      return call.second.counts.contains(event) && call.second.counts.contains(Experience::kDeath);
    });
  }

  std::size_t* most_tried_blue() {
    std::pair<std::size_t, std::size_t*> best{0, nullptr};
    for (const std::size_t red : reds_) {
      for (auto& [event, child] : nodes_[red].next) {
        if (std::ranges::count(reds_, child) > 0 || !is_legal(nodes_[red], event)) continue;
        std::size_t tries = 1;
        for (const auto& [call, results] : nodes_[child].calls) tries += results.tries;
        if (tries > best.first) best = {tries, &child};
      }
    }
    return best.second;
  }

  /// Whether `one` has a result that `other` lacks beyond chance, by Fisher's exact test.
  bool lacks(std::size_t call, const Results& one, const Results& other) const {
    return std::ranges::any_of(one.counts, [&](const auto& result) {
      if (other.counts.contains(result.first)) return false;
      double chance = uncertain_.contains(call) || uncertain_.size() > kFewUncertain ? 1 : 0;
      for (std::size_t i = 0; i < result.second && chance > kChance; ++i)
        chance *=
            static_cast<double>(one.tries - i) / static_cast<double>(one.tries + other.tries - i);
      return chance <= kChance;
    });
  }

  /// How many tries bear the merge out; nothing if any speak against it.
  std::optional<std::size_t> agreement(std::size_t red, std::size_t blue) const {
    if (nodes_[red].is_spent != nodes_[blue].is_spent) return std::nullopt;
    std::map<std::size_t, std::map<std::size_t, Results>> pooled;
    for (std::vector pending{std::pair(red, blue)}; !pending.empty();) {
      const auto [into, from] = pending.back();
      pending.pop_back();
      for (const auto& [call, results] : nodes_[from].calls) add(pooled[into][call], results);
      for (const auto& [event, child] : nodes_[from].next) {
        const auto twin = nodes_[into].next.find(event);
        if (twin != nodes_[into].next.end() && is_legal(nodes_[into], event) &&
            is_legal(nodes_[from], event))
          pending.emplace_back(twin->second, child);
      }
    }
    std::size_t score = 0;
    for (const auto& [node, calls] : pooled) {
      for (const auto& [call, added] : calls) {
        const auto own = nodes_[node].calls.find(call);
        if (own == nodes_[node].calls.end()) continue;
        // Of a call that can die, nothing else matters.
        const bool both_die = own->second.counts.contains(Experience::kDeath) &&
                              added.counts.contains(Experience::kDeath);
        if (!both_die && (lacks(call, own->second, added) || lacks(call, added, own->second)))
          return std::nullopt;
        score += std::min(own->second.tries, added.tries);
      }
    }
    return score;
  }

  static void add(Results& into, const Results& more) {
    into.tries += more.tries;
    for (const auto& [result, count] : more.counts) into.counts[result] += count;
  }

  void fold(std::size_t red, std::size_t blue) {
    for (std::vector pending{std::pair(red, blue)}; !pending.empty();) {
      const auto [into, from] = pending.back();
      pending.pop_back();
      for (const auto& [call, results] : nodes_[from].calls) add(nodes_[into].calls[call], results);
      for (const auto& [event, child] : nodes_[from].next) {
        if (!is_legal(nodes_[into], event)) continue;
        if (const auto [twin, is_new] = nodes_[into].next.emplace(event, child); !is_new)
          pending.emplace_back(twin->second, child);
      }
    }
  }

  Experience::Hypothesis hypothesis(std::size_t event_count) const {
    Experience::Hypothesis result{Dfa(event_count), {}, uncertain_.size() > kFewUncertain};
    while (result.dfa.size() < reds_.size()) result.dfa.add_state();
    for (const StateId state : result.dfa.states()) {
      const Node& node = nodes_[reds_[index(state)]];
      result.dfa.set_accepting(state, node.is_spent);
      auto& tries = result.tries.emplace_back();
      for (const auto& [call, results] : node.calls)
        tries[call] = {results.tries, results.counts.contains(Experience::kDeath)};
      for (const auto& [event, child] : node.next) {
        if (is_legal(node, event))
          result.dfa.set_edge(
              state, event, static_cast<StateId>(std::ranges::find(reds_, child) - reds_.begin()));
      }
    }
    return result;
  }

  std::vector<Node> nodes_;
  std::vector<std::size_t> reds_{0};
  std::set<std::size_t> uncertain_;  ///< Calls whose result some prefix does not decide.
};

}  // namespace

void Experience::add(std::span<const Step> steps) {
  std::size_t node = 0;
  for (const auto [call, result, destroys] : steps) {
    Results& results = nodes_[node].calls[call];
    ++results.tries;
    ++results.counts[result];
    if (result == kDeath) return;
    node = nodes_[node].next.try_emplace(result, nodes_.size()).first->second;
    if (node == nodes_.size()) nodes_.push_back({.is_spent = destroys});
  }
}

Experience::Hypothesis Experience::explain(std::size_t event_count) const {
  return Merger(nodes_).run(event_count);
}

}  // namespace heddle::explorer
