#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "collect/address_table.h"
#include "collect/annals.h"
#include "collect/sequencer.h"
#include "collect/slice.h"

namespace heddle {

/// Sorts one process's ordered records by object. Wherever events may be missing or out of order,
/// the object's trace gets a gap, so that nothing is judged across it.
///
/// Most records only take a shortcut in the address table; slicer_shortcuts.cpp has that part.
class Slicer final : public RecordSink {
 public:
  /// `read_sites` returns the sites that the process has published since it was last called.
  /// A process that `is_late` had objects before, whose past is unknown.
  Slicer(SliceSink& sink, std::function<std::vector<SiteId>()> read_sites, bool is_late);

  void take(std::size_t ring, std::span<const wire::Record> records) override;
  void lose(std::size_t stripe) override;
  void lose_everywhere();

  /// Shows the sink the objects that have changed. Without flushes it gets only each last slice.
  void flush();
  /// Shows it those that it asked for before the previous call of this.
  void revisit();
  /// Hands over every object. Only after a normal exit does a live object's trace end here.
  void finish(bool exited_normally);

  bool is_board = false;

 private:
  enum class ObjectId : std::uint32_t {};
  static constexpr ObjectId kIgnored{0xFFFF'FFFF};
  static constexpr std::uint32_t kAlive = kNowhere;
  static constexpr int kMeaningBits = 11;
  static constexpr std::size_t kPrefetched = 24;

  using Key = std::pair<std::uint64_t, ProtocolId>;
  using Entry = AddressTable::Entry;
  using Kind = AddressTable::Kind;

  struct Object {
    std::vector<StepId> steps;
    Key key;
    std::uint64_t serial = 0;
    std::uint32_t losses = 0;             ///< Its counter's, when it was last seen.
    std::uint32_t destroyed_at = kAlive;  ///< The destroy's position in `steps`.
    std::uint32_t open_calls = 0;
    std::uint32_t shown = 0;    ///< The steps that the sink has seen.
    std::uint32_t counted = 0;  ///< Of the others, those that took shortcuts.
    bool is_changed = false;    ///< It is in `changed_`.
    bool is_awaited = false;
    bool overlapped = false;   ///< The open calls ran at the same time.
    bool provisional = false;  ///< Made inside a create, which may return it as its own.
    bool blurred = false;      ///< A call that was not announced may be open.
    bool addressable = false;  ///< Or else it only waits for its open calls.
    bool is_handed_over = false;
    /// Beside the first. Unknown if negative.
    std::int32_t references = -1;
    Bookmark bookmark;
  };
  struct OpenCall {
    ObjectId object;
    bool after_destroy;
    wire::Record entered;
  };
  /// What a ring has said so far of calls that have not ended.
  struct RingState {
    std::vector<OpenCall> open;
    std::vector<std::int64_t> values;
    std::optional<std::uint64_t> upper_half;
    std::uint64_t sampled_object = 0;
  };
  struct alignas(32) Meaning {
    std::uint64_t bits = ~std::uint64_t{0};  ///< The `Record::step` that it is the meaning of.
    StepId step;
    ProtocolId protocol;
    Effect effect;
    bool finished;
    bool is_plain;    ///< A finished use, whose site has no further rule.
    Effect shortcut;  ///< `kUse`, `kCreate` or `kDestroy` if it may take one.
    std::uint8_t column;
  };
  struct Family {
    std::size_t children = 0;
    std::uint64_t losses;  ///< The process's, when the first was born.
  };

  Meaning look_up(const wire::Record& record);
  static std::size_t meaning_place(const wire::Record& record) {
    return wire::mix(record.step()) >> (64 - kMeaningBits);
  }
  const Meaning& meaning_of(const wire::Record& record) {
    Meaning& cached = meanings_[meaning_place(record)];
    if (cached.bits != record.step()) [[unlikely]] {
      cached = look_up(record);
    }
    return cached;
  }

  /// Returns how many records it took, from the first on.
  std::size_t take_shortcuts(std::span<const wire::Record> records);
  template <bool kFar>
  const wire::Record* take_uses(const wire::Record* at, const wire::Record* end,
                                ProtocolId protocol);
  bool take_shortcut(const wire::Record& record, const Meaning& meaning);
  bool create_quickly(const wire::Record& record, const Meaning& meaning);
  bool end_quickly(Entry& entry, const Meaning& meaning);
  Shortcuts::State follow(Shortcuts::State from, const Meaning& meaning);
  void move_steps(Entry& entry);
  void make_room(Entry& entry);
  Entry& occupy(Key key);
  /// The object at an address, with all its steps. It takes no shortcut until `quicken`.
  std::optional<ObjectId> find(Key key);
  void quicken(Key key, bool was_shown);
  void count_events();

  void take_any(const wire::Record& record, RingState& ring);
  static void take_value(const wire::Record& record, RingState& ring);

  Object& at(ObjectId object) { return objects_[index(object)]; }

  void create(const wire::Record& record, const Meaning& meaning,
              std::optional<std::uint64_t> parent);
  void leave_handed_over(ObjectId id, const Meaning& meaning);
  std::optional<Meaning> settle(Object& object, Meaning meaning);
  void leave_parent(ObjectId id);
  void forget(Key key);
  OpenCall enter(const wire::Record& record, ProtocolId protocol, std::span<const OpenCall> open);
  void leave(const OpenCall& call, const Meaning& meaning);
  void append(ObjectId id, const Meaning& meaning);
  void abandon(const OpenCall& call);

  ObjectId start(Key key);
  ObjectId allocate(Key key, std::uint64_t serial, std::uint32_t losses);
  void recycle(ObjectId id);
  bool missed_events(Object& object);
  void note_change(ObjectId id, Object& object) {
    if (!std::exchange(object.is_changed, true)) changed_.push_back(id);
  }
  void show(ObjectId id, Slice::Stage stage);
  void cut(ObjectId id);
  void stamp(ObjectId id);
  bool is_change(ObjectId id, StepId step);
  void evict_one();
  void bury(ObjectId id);
  void retire(ObjectId id);
  void release_if_done(ObjectId id);

  Catalog& catalog_;
  SliceSink& sink_;
  std::function<std::vector<SiteId>()> read_sites_;
  bool is_late_;

  std::vector<SiteId> sites_;
  std::vector<Meaning> meanings_ = std::vector<Meaning>(1U << kMeaningBits);  ///< A cache.
  AddressTable addresses_;
  std::uint32_t quick_ends_ = 0;
  std::vector<std::uint64_t> quick_events_;  ///< By protocol.
  std::vector<Object> objects_;
  std::vector<ObjectId> unused_;
  std::vector<ObjectId> changed_;
  std::vector<ObjectId> awaited_;
  std::vector<ObjectId> overdue_;
  std::size_t next_to_evict_ = 0;
  std::deque<std::pair<ObjectId, std::uint64_t>> tombstones_;  ///< With serials, oldest first.
  std::vector<RingState> rings_;
  std::vector<std::uint32_t> losses_ = std::vector<std::uint32_t>(wire::kStripes);
  bool lost_any_ = false;
  std::uint64_t all_losses_ = 0;
  absl::flat_hash_map<std::uint64_t, Family> families_;  ///< By the parent's handle.
  absl::flat_hash_map<ObjectId, std::uint64_t> parents_;

  absl::flat_hash_map<ObjectId, Annals> annals_;
  absl::flat_hash_map<ProtocolId, Odometer> clocks_;
  Micros now_ = kNoTime;  ///< Of the record in hand.
};

}  // namespace heddle
