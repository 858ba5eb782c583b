#include "learn/merge.h"

#include <absl/container/inlined_vector.h>

#include <cmath>
#include <map>

#include "automata/explore.h"

namespace heddle {
namespace {

/// With this many states, further prefixes join the state that they suit best.
constexpr std::size_t kMostStates = 150;

/// The evidence of an absence, in nats, that refuses a merge.
constexpr double kStrictness = 5;

/// Lighter nodes cannot give evidence of an absence.
constexpr double kLeastWeight = 3;

class Merger {
 public:
  explicit Merger(const PrefixTree& tree) : nodes_(tree.size()), overall_(tree.symbol_count()) {
    for (std::uint32_t i = 1; i < tree.size(); ++i) {
      const auto [parent, symbol, weight, objects] = tree.nodes[i];
      nodes_[parent].branches.push_back({symbol, i, weight});
      nodes_[parent].weight += weight;
      overall_[index(symbol)] += weight;
    }
    const double sum = total(overall_);
    for (double& share : overall_) share /= sum;
  }

  Dfa run() {
    promote(0);
    while (Branch* const branch = heaviest_blue()) {
      const std::uint32_t blue = branch->target;
      std::optional<std::pair<double, std::uint32_t>> best;
      for (const std::uint32_t red : reds_) {
        const auto [absence, likeness] = compare(*branch, red);
        if (absence > kStrictness && reds_.size() < kMostStates) continue;
        if (!best || likeness > best->first) best = {likeness, red};
      }
      if (!best) {
        promote(blue);
        continue;
      }
      branch->target = best->second;
      fold(best->second, blue);
    }
    return explore(
        overall_.size() - 1, std::uint32_t{0},
        [&](std::uint32_t node) { return find(node, end()) != nullptr; },
        [&](std::uint32_t node, EventId event) {
          const Branch* const branch = find(node, event);
          return branch != nullptr ? std::optional(branch->target) : std::nullopt;
        });
  }

 private:
  struct Branch {
    EventId symbol;
    std::uint32_t target;
    double weight;
  };
  struct Node {
    absl::InlinedVector<Branch, 1> branches;
    double weight = 0;
    bool is_red = false;
  };

  EventId end() const { return static_cast<EventId>(overall_.size() - 1); }

  void promote(std::uint32_t node) {
    nodes_[node].is_red = true;
    reds_.push_back(node);
  }

  Branch* find(std::uint32_t node, EventId symbol) {
    for (Branch& branch : nodes_[node].branches) {
      if (branch.symbol == symbol) return &branch;
    }
    return nullptr;
  }

  Branch* heaviest_blue() {
    Branch* heaviest = nullptr;
    for (const std::uint32_t red : reds_) {
      for (Branch& branch : nodes_[red].branches) {
        if (branch.symbol == end() || nodes_[branch.target].is_red) continue;
        if (heaviest == nullptr || branch.weight > heaviest->weight) heaviest = &branch;
      }
    }
    return heaviest;
  }

  /// What the blue subtree would add to each node that it would be folded into.
  std::map<std::uint32_t, std::vector<double>> pool(Branch& to_blue, std::uint32_t red) {
    std::map<std::uint32_t, std::vector<double>> pooled;
    const std::uint32_t blue = std::exchange(to_blue.target, red);
    for (std::vector pending{std::pair(red, blue)}; !pending.empty();) {
      const auto [into, from] = pending.back();
      pending.pop_back();
      std::vector<double>& counts = pooled.try_emplace(into, overall_.size()).first->second;
      for (const Branch& branch : nodes_[from].branches) {
        counts[index(branch.symbol)] += branch.weight;
        const Branch* const twin = find(into, branch.symbol);
        if (twin != nullptr && nodes_[twin->target].weight >= kLeastWeight) {
          pending.emplace_back(twin->target, branch.target);
        }
      }
    }
    to_blue.target = blue;
    return pooled;
  }

  /// The strongest evidence of an absence at any one node, and how much better the nodes foretell
  /// the blue subtree than the overall rates do.
  std::pair<double, double> compare(Branch& to_blue, std::uint32_t red) {
    double absence = 0;
    double likeness = 0;
    for (const auto& [node, added] : pool(to_blue, red)) {
      std::vector<double> own(added.size());
      for (const Branch& branch : nodes_[node].branches) own[index(branch.symbol)] = branch.weight;
      const double own_sum = nodes_[node].weight;
      const double added_sum = total(added);
      if (own_sum <= 0 || added_sum <= 0) continue;
      double evidence = 0;
      for (std::size_t symbol = 0; symbol < own.size(); ++symbol) {
        // The chance that all of a symbol's occurrences fall on one side. One is no evidence.
        const double side = own[symbol] > 0 ? own_sum : added_sum;
        if (own[symbol] <= 0 || added[symbol] <= 0) {
          evidence += std::max(
              0.0, (own[symbol] + added[symbol]) * std::log((own_sum + added_sum) / side) - 1);
        }
        if (added[symbol] > 0) {
          likeness +=
              added[symbol] * std::log((own[symbol] / overall_[symbol] + 1) / (own_sum + 1));
        }
      }
      absence = std::max(absence, evidence);
    }
    return {absence, likeness};
  }

  void fold(std::uint32_t red, std::uint32_t blue) {
    for (std::vector pending{std::pair(red, blue)}; !pending.empty();) {
      const auto [into, from] = pending.back();
      pending.pop_back();
      nodes_[into].weight += nodes_[from].weight;
      for (const Branch& branch : nodes_[from].branches) {
        if (Branch* const twin = find(into, branch.symbol)) {
          twin->weight += branch.weight;
          pending.emplace_back(twin->target, branch.target);
        } else {
          nodes_[into].branches.push_back(branch);
        }
      }
    }
  }

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> reds_;
  std::vector<double> overall_;
};

}  // namespace

Dfa learn_by_merging(const Sample& sample) {
  return sample.frame.impose(Merger(sample.tree).run(), sample.tree);
}

}  // namespace heddle
