#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace heddle {

enum class EventId : std::uint32_t {};
enum class StateId : std::uint32_t {};

template <class Id>
  requires std::is_enum_v<Id>
constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

/// The first `count` ids of a kind, for range-based loops.
template <class Id>
class Ids {
 public:
  struct Iterator {
    std::size_t at;
    Id operator*() const { return static_cast<Id>(at); }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };

  explicit Ids(std::size_t count) : count_(count) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count_}; }

 private:
  std::size_t count_;
};

/// One object's events.
using Trace = std::vector<EventId>;
using TraceView = std::span<const EventId>;

/// Stands in a trace where events are missing or their order is unknown. A trace that opens with
/// a gap says nothing about how objects start, and one that closes with it nothing about ends.
inline constexpr EventId kGap{0xFFFF'FFFF};

}  // namespace heddle
