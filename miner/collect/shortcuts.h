#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "collect/catalog.h"

namespace heddle {

/// The steps that a sink has found to be no fault and no surprise, as one automaton for all its
/// protocols and models. The slicer follows it by itself, and so need not show such steps in time.
class Shortcuts {
 public:
  /// Where a row begins. Those of before the last `clear` are stale, and lead nowhere.
  using State = std::uint32_t;

  static constexpr State kNone = 0;  ///< As an edge: the sink has not been asked.
  static constexpr State kRefused = 1;
  static constexpr std::size_t kColumns = 256;

  Shortcuts() { clear(); }

  void clear() {
    base_ = base_ < kLastBase ? base_ + static_cast<State>(cells_.size()) + kColumns : kColumns;
    cells_.assign(kColumns, base_);
  }

  /// Allows all. It is for an object that the sink is about to be shown anyway.
  State unjudged() const { return base_; }

  bool is_current(State state) const { return state - base_ < cells_.size(); }
  std::size_t row_of(State state) const { return (state - base_) / kColumns; }
  State& edge(State from, std::size_t column) { return cells_[from - base_ + column]; }

  /// A copy stays in registers. It is valid until the next `add_state` or `clear`.
  struct View {
    const State* cells;
    State base;
    std::size_t size;

    /// `kNone` for a stale state too.
    State next(State from, std::size_t column) const {
      return from == base ? base : from - base < size ? cells[from - base + column] : kNone;
    }
  };
  View view() const { return {cells_.data(), base_, cells_.size()}; }

  /// `kRefused` if there are too many.
  State add_state() {
    if (cells_.size() >= kMostCells) return kRefused;
    cells_.resize(cells_.size() + kColumns, kNone);
    return base_ + static_cast<State>(cells_.size() - kColumns);
  }

  /// `kColumns` or more if its protocol has too many events.
  std::size_t column_of(const Step& step) {
    auto& columns = columns_[step.protocol];
    return columns.try_emplace({step.event, step.effect}, columns.size()).first->second;
  }

 private:
  static constexpr std::size_t kMostCells = 4096 * kColumns;
  static constexpr State kLastBase = 0xFF00'0000;

  State base_ = 0;
  std::vector<State> cells_;
  absl::flat_hash_map<ProtocolId, absl::flat_hash_map<std::pair<std::string, Effect>, std::size_t>>
      columns_;
};

}  // namespace heddle
