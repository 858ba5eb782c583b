#pragma once

#include <span>
#include <vector>

#include "core/ids.h"

namespace heddle {

/// A value for each state and symbol. The symbols are the events, and then the object's end.
template <class Value>
class Table {
 public:
  Table() = default;
  Table(std::size_t states, std::size_t events) : columns_(events + 1), cells_(states * columns_) {}

  Value& operator()(StateId state, EventId symbol) { return row(state)[index(symbol)]; }
  const Value& operator()(StateId state, EventId symbol) const { return row(state)[index(symbol)]; }
  std::span<Value> row(StateId state) { return {&cells_[index(state) * columns_], columns_}; }
  std::span<const Value> row(StateId state) const {
    return {&cells_[index(state) * columns_], columns_};
  }

  std::size_t state_count() const { return cells_.size() / columns_; }
  std::size_t symbol_count() const { return columns_; }
  EventId end_symbol() const { return static_cast<EventId>(columns_ - 1); }
  Ids<StateId> states() const { return Ids<StateId>(state_count()); }
  Ids<EventId> symbols() const { return Ids<EventId>(columns_); }
  Ids<EventId> events() const { return Ids<EventId>(columns_ - 1); }

  bool operator==(const Table&) const = default;

 private:
  std::size_t columns_ = 1;
  std::vector<Value> cells_;
};

}  // namespace heddle
