#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>

#include "collect/shortcuts.h"
#include "runtime/wire.h"

namespace heddle {

/// A process's objects by address and protocol. All that a usual step needs is in one cache line,
/// whose place is known beforehand. No library's map gives both.
class AddressTable {
 public:
  enum class Kind : std::uint8_t {
    kEmpty,
    kYoung,  ///< All its steps are here, and took shortcuts. `owner` is its serial.
    kLong,   ///< The same, but that its earlier steps are with the slicer's object `owner`.
    kEnded,  ///< It took shortcuts to its end. `owner` counts such ends.
    kKept,   ///< `owner` is the slicer's object, which has all but the steps here.
  };

  struct alignas(64) Entry {
    std::uint64_t address;
    Shortcuts::State state;
    std::uint32_t owner;
    std::uint32_t losses;  ///< Its counter's, when it was last seen.
    std::uint16_t protocol;
    Kind kind;
    std::uint8_t count;
    std::array<std::uint16_t, 20> steps;
  };
  static_assert(sizeof(Entry) == 64);

  AddressTable() {
    rebuild([](const Entry&) { return true; });
  }

  /// A copy stays in registers. It is valid until the next `rebuild`.
  struct View {
    Entry* entries = nullptr;
    std::size_t mask = 0;
    int shift = 0;

    std::size_t home_of(std::uint64_t address) const { return wire::mix(address) >> shift; }
    void prefetch(std::uint64_t address) const {
      __builtin_prefetch(&entries[home_of(address)], 1);
    }

    /// The entry, or else the empty one in whose place it belongs.
    Entry& find(std::uint64_t address, ProtocolId protocol) const {
      for (std::size_t at = home_of(address);; at = (at + 1) & mask) {
        Entry& entry = entries[at];
        if ((entry.address == address && entry.protocol == index(protocol)) ||
            entry.kind == Kind::kEmpty) [[likely]] {
          return entry;
        }
      }
    }
  };

  const View& view() const { return view_; }
  Entry& find(std::uint64_t address, ProtocolId protocol) const {
    return view_.find(address, protocol);
  }

  bool is_crowded() const { return 8 * used_ >= 5 * view_.mask; }

  /// Of the empty entry that `find` gave. The table must not be crowded.
  void occupy(Entry& entry, std::uint64_t address, ProtocolId protocol) {
    entry.address = address;
    entry.protocol = static_cast<std::uint16_t>(protocol);
    ++used_;
  }

  // Both move other entries.
  void erase(Entry& entry);
  void rebuild(const std::function<bool(const Entry&)>& is_kept);

  std::span<Entry> entries() const { return {entries_.get(), entries_ ? view_.mask + 1 : 0}; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(Entry* entries) const;
  };

  std::unique_ptr<Entry[], Unmap> entries_{nullptr, {}};
  View view_;
  std::size_t used_ = 0;
};

}  // namespace heddle
