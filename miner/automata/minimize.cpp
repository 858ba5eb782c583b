#include "automata/minimize.h"

#include <numeric>

#include "automata/explore.h"
#include "automata/nfa.h"

namespace heddle {
namespace {

std::vector<std::vector<Edge>> edges_by_target(const Dfa& dfa) {
  std::vector<std::vector<Edge>> entering(dfa.size());
  dfa.for_each_edge([&](StateId from, EventId event, StateId to) {
    entering[index(to)].push_back({from, event, to});
  });
  return entering;
}

/// Blocks of states, each a range of one array, that split in time linear in the splitter.
class Partition {
 public:
  explicit Partition(std::size_t size) : members_(size), position_(size), block_of_(size) {
    std::iota(position_.begin(), position_.end(), 0);
    for (const StateId state : Ids<StateId>(size)) members_[index(state)] = state;
    blocks_.push_back({0, 0, size});
  }

  std::size_t size() const { return blocks_.size(); }
  std::size_t block_of(StateId state) const { return block_of_[index(state)]; }
  std::span<const StateId> members(std::size_t block) const {
    return {members_.data() + blocks_[block].begin, members_.data() + blocks_[block].end};
  }

  /// Separates `states`, which are distinct, from the rest of each block. The smaller half of a
  /// block gets the new number.
  void split(std::span<const StateId> states) {
    for (const StateId state : states) {
      const std::size_t slot = blocks_[block_of(state)].marked_end++;
      const StateId displaced = members_[slot];
      std::swap(members_[slot], members_[position_[index(state)]]);
      std::swap(position_[index(state)], position_[index(displaced)]);
    }
    for (const StateId state : states) split_marked(block_of(state));
  }

 private:
  struct Block {
    std::size_t begin, marked_end, end;
  };

  void split_marked(std::size_t number) {
    const auto [begin, middle, end] = blocks_[number];
    blocks_[number].marked_end = begin;
    if (middle == begin || middle == end) return;
    Block smaller{begin, begin, middle};
    Block larger{middle, middle, end};
    if (middle - begin > end - middle) std::swap(smaller, larger);
    blocks_[number] = larger;
    blocks_.push_back(smaller);
    for (const StateId state : members(size() - 1)) block_of_[index(state)] = size() - 1;
  }

  std::vector<StateId> members_;
  std::vector<std::size_t> position_;
  std::vector<std::size_t> block_of_;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<bool> can_finish(const Dfa& dfa) {
  const auto entering = edges_by_target(dfa);
  std::vector<bool> live(dfa.size());
  std::vector<StateId> pending;
  const auto reach = [&](StateId state) {
    if (!live[index(state)]) pending.push_back(state);
    live[index(state)] = true;
  };
  for (const StateId state : dfa.states()) {
    if (dfa.accepting(state)) reach(state);
  }
  while (!pending.empty()) {
    const StateId state = pending.back();
    pending.pop_back();
    for (const Edge& edge : entering[index(state)]) reach(edge.from);
  }
  return live;
}

Dfa let_finish(Dfa dfa) {
  const std::vector<bool> live = can_finish(dfa);
  for (const StateId state : dfa.states()) {
    if (!live[index(state)]) dfa.set_accepting(state);
  }
  return dfa;
}

Dfa reachable_part(const Dfa& dfa) {
  return explore(
      dfa.event_count(), kStart, [&](StateId state) { return dfa.accepting(state); },
      [&](StateId state, EventId event) {
        return dfa.allows(state, event) ? std::optional(dfa.next(state, event)) : std::nullopt;
      });
}

Dfa minimize(const Dfa& dfa) {
  const std::vector<bool> live = can_finish(dfa);
  const auto entering = edges_by_target(dfa);

  std::vector<StateId> accepting;
  std::vector<StateId> dead;
  for (const StateId state : dfa.states()) {
    if (dfa.accepting(state)) accepting.push_back(state);
    if (!live[index(state)]) dead.push_back(state);
  }
  Partition partition(dfa.size());
  partition.split(accepting);
  partition.split(dead);

  // Every block serves once as a splitter. When one that has served splits, its smaller half
  // suffices, and that is the half with the new number.
  std::vector<std::vector<StateId>> sources(dfa.event_count());
  for (std::size_t splitter = 0; splitter < partition.size(); ++splitter) {
    for (const StateId state : partition.members(splitter)) {
      if (!live[index(state)]) continue;
      for (const Edge& edge : entering[index(state)])
        sources[index(edge.event)].push_back(edge.from);
    }
    for (std::vector<StateId>& states : sources) {
      partition.split(states);
      states.clear();
    }
  }

  const auto representative = [&](StateId state) {
    return partition.members(partition.block_of(state)).front();
  };
  return explore(
      dfa.event_count(), representative(kStart),
      [&](StateId state) { return dfa.accepting(state); },
      [&](StateId state, EventId event) -> std::optional<StateId> {
        const StateId to = dfa.next(state, event);
        if (to == kNoState || !live[index(to)]) return std::nullopt;
        return representative(to);
      });
}

}  // namespace heddle
