// The slicer's short path, and how an object moves between it and the general one.

#include "collect/slicer.h"

namespace heddle {

namespace {

using wire::Phase;

/// The record that tells of the call that begins at `at`, unless something is unusual about it.
/// Where nothing came between a call's two records, they are as good as one.
const wire::Record* last_record_of(const wire::Record* at, const wire::Record* end) {
  constexpr std::uint64_t kUnusual = wire::phase_bits(Phase::kBlur) | std::uint64_t{3}
                                                                          << wire::kInnerShift;
  constexpr std::uint64_t kSite = std::uint64_t{wire::kMaxSites - 1} << wire::kSiteShift;
  if ((at->word & kUnusual) == 0) return at;
  const bool is_pair =
      (at->word & kUnusual) == wire::phase_bits(Phase::kEnter) && at + 1 != end &&
      at[1].object == at->object &&
      (at[1].word & (kUnusual | kSite)) == (wire::phase_bits(Phase::kLeave) | (at->word & kSite));
  return is_pair ? at + 1 : nullptr;
}

}  // namespace

Shortcuts::State Slicer::follow(Shortcuts::State from, const Meaning& meaning) {
  Shortcuts& shortcuts = sink_.shortcuts;
  if (!shortcuts.is_current(from)) return Shortcuts::kRefused;
  if (shortcuts.edge(from, meaning.column) == Shortcuts::kNone) [[unlikely]] {
    const Shortcuts::State to = sink_.follow(from, meaning.step);
    shortcuts.edge(from, meaning.column) = to;
  }
  return shortcuts.edge(from, meaning.column);
}

/// Calls nothing, so that all it needs stays in registers. Returns the first record that is
/// not a use with a known shortcut and room for it.
template <bool kFar>
const wire::Record* Slicer::take_uses(const wire::Record* at, const wire::Record* end,
                                      ProtocolId protocol) {
  const AddressTable::View addresses = addresses_.view();
  const Shortcuts::View shortcuts = sink_.shortcuts.view();
  const Meaning* const meanings = meanings_.data();
  const std::uint32_t* const losses = lost_any_ ? losses_.data() : nullptr;
  std::uint64_t events = 0;
  for (const wire::Record* last = nullptr; at != end && (last = last_record_of(at, end)) != nullptr;
       at = last + 1, ++events) {
    if (kFar && end - last > std::ptrdiff_t{kPrefetched})
      addresses.prefetch(last[kPrefetched].object);
    const wire::Record record = *last;
    const Meaning& meaning = meanings[meaning_place(record)];
    if (meaning.bits != record.step() || meaning.shortcut != Effect::kUse ||
        meaning.protocol != protocol)
      break;
    Entry& entry = addresses.find(record.object, protocol);
    const Shortcuts::State next = shortcuts.next(entry.state, meaning.column);
    const std::size_t count = entry.count;
    if (next <= Shortcuts::kRefused || count == entry.steps.size()) break;
    if (losses != nullptr && entry.losses != losses[wire::stripe_of(record.object)]) break;
    entry.state = next;
    entry.steps[count] = static_cast<std::uint16_t>(meaning.step);
    entry.count = static_cast<std::uint8_t>(count + 1);
  }
  quick_events_[index(protocol)] += events;
  return at;
}

bool Slicer::take_shortcut(const wire::Record& record, const Meaning& meaning) {
  if (meaning.shortcut == Effect::kCreate) return create_quickly(record, meaning);
  Entry& entry = addresses_.find(record.object, meaning.protocol);
  if (lost_any_ && entry.losses != losses_[wire::stripe_of(record.object)]) return false;
  if (meaning.shortcut != Effect::kUse)
    return meaning.shortcut == Effect::kDestroy && end_quickly(entry, meaning);
  const Shortcuts::State next = follow(entry.state, meaning);
  if (next == Shortcuts::kRefused) return false;
  if (entry.count == entry.steps.size()) make_room(entry);
  entry.state = next;
  entry.steps[entry.count++] = static_cast<std::uint16_t>(meaning.step);
  return true;
}

std::size_t Slicer::take_shortcuts(std::span<const wire::Record> records) {
  constexpr std::size_t kCachedEntries = 8192;
  const wire::Record* at = records.data();
  const wire::Record* const end = at + records.size();
  for (const wire::Record* last = nullptr;
       at != end && (last = last_record_of(at, end)) != nullptr;) {
    const Meaning& meaning = meaning_of(*last);
    if (!take_shortcut(*last, meaning)) break;
    ++quick_events_[index(meaning.protocol)];
    if (end - last > std::ptrdiff_t{kPrefetched})
      addresses_.view().prefetch(last[kPrefetched].object);
    at = addresses_.view().mask < kCachedEntries ? take_uses<false>(last + 1, end, meaning.protocol)
                                                 : take_uses<true>(last + 1, end, meaning.protocol);
  }
  return static_cast<std::size_t>(at - records.data());
}

Slicer::Entry& Slicer::occupy(Key key) {
  if (addresses_.is_crowded()) {
    const std::size_t remembered = sink_.limits().tombstones;
    addresses_.rebuild([&](const Entry& entry) {
      return entry.kind != Kind::kEnded || quick_ends_ - entry.owner < remembered;
    });
  }
  Entry& entry = addresses_.find(key.first, key.second);
  addresses_.occupy(entry, key.first, key.second);
  return entry;
}

bool Slicer::create_quickly(const wire::Record& record, const Meaning& meaning) {
  Entry* entry = &addresses_.find(record.object, meaning.protocol);
  const auto old = static_cast<ObjectId>(entry->owner);
  const bool has_tombstone = entry->kind == Kind::kKept && at(old).destroyed_at != kAlive;
  if ((entry->kind != Kind::kEmpty && entry->kind != Kind::kEnded && !has_tombstone) ||
      sink_.limits().is_full)
    return false;
  const Shortcuts::State state = follow(sink_.state_of(meaning.protocol, nullptr), meaning);
  if (state == Shortcuts::kRefused) return false;
  if (has_tombstone) retire(old);
  if (has_tombstone || entry->kind == Kind::kEmpty)
    entry = &occupy({record.object, meaning.protocol});
  entry->state = state;
  entry->owner = static_cast<std::uint32_t>(sink_.begin(meaning.protocol));
  entry->losses = lost_any_ ? losses_[wire::stripe_of(record.object)] : 0;
  entry->kind = Kind::kYoung;
  entry->count = 1;
  entry->steps[0] = static_cast<std::uint16_t>(meaning.step);
  return true;
}

bool Slicer::end_quickly(Entry& entry, const Meaning& meaning) {
  if ((entry.kind != Kind::kYoung && entry.kind != Kind::kLong) ||
      entry.state == sink_.shortcuts.unjudged() ||
      (!families_.empty() && families_.contains(entry.address)) ||
      follow(entry.state, meaning) == Shortcuts::kRefused) {
    return false;
  }
  if (entry.count == entry.steps.size()) move_steps(entry);
  entry.steps[entry.count++] = static_cast<std::uint16_t>(meaning.step);
  const auto id = static_cast<ObjectId>(entry.owner);
  sink_.take_whole(meaning.protocol, entry.kind == Kind::kLong ? Steps(at(id).steps) : Steps(),
                   std::span(entry.steps).first(entry.count));
  if (entry.kind == Kind::kLong) recycle(id);
  entry.kind = Kind::kEnded;
  entry.state = Shortcuts::kNone;
  entry.owner = ++quick_ends_;
  return true;
}

void Slicer::move_steps(Entry& entry) {
  if (entry.kind == Kind::kYoung) {
    const ObjectId id = allocate({entry.address, static_cast<ProtocolId>(entry.protocol)},
                                 entry.owner, entry.losses);
    at(id).references = 0;
    entry.owner = static_cast<std::uint32_t>(id);
    entry.kind = Kind::kLong;
  }
  Object& object = at(static_cast<ObjectId>(entry.owner));
  const std::size_t size = object.steps.size();
  if (size + entry.steps.size() > object.steps.capacity())
    object.steps.reserve(std::max(2 * entry.steps.size(), 2 * size));
  const auto widen = [](std::uint16_t step) { return static_cast<StepId>(step); };
  object.steps.resize(size + entry.count);
  std::transform(entry.steps.begin(), entry.steps.begin() + entry.count,
                 object.steps.begin() + static_cast<std::ptrdiff_t>(size), widen);
  object.counted += std::exchange(entry.count, 0);
}

void Slicer::make_room(Entry& entry) {
  move_steps(entry);
  const auto id = static_cast<ObjectId>(entry.owner);
  if (at(id).steps.size() > sink_.limits().steps) note_change(id, at(id));
}

std::optional<Slicer::ObjectId> Slicer::find(Key key) {
  Entry& entry = addresses_.find(key.first, key.second);
  if (entry.kind == Kind::kEmpty) return std::nullopt;
  const bool had_ended = entry.kind == Kind::kEnded;
  if (had_ended) entry.kind = Kind::kYoung;
  if (entry.count > 0) move_steps(entry);
  entry.kind = Kind::kKept;
  const auto id = static_cast<ObjectId>(entry.owner);
  Object& object = at(id);
  if (had_ended) {
    if (catalog_[object.steps[0]].effect != Effect::kCreate)
      object.steps.insert(object.steps.begin(), kGapStep);
    object.bookmark.has_ended = object.bookmark.was_taken_whole = true;
    object.destroyed_at = static_cast<std::uint32_t>(object.steps.size() - 1);
    tombstones_.emplace_back(id, object.serial);
  }
  // What passed under earlier models is not judged again.
  const Shortcuts::State state = std::exchange(entry.state, Shortcuts::kNone);
  if (had_ended ||
      (state != Shortcuts::kNone && !sink_.shortcuts.is_current(state) && !object.is_changed)) {
    object.shown = static_cast<std::uint32_t>(object.steps.size());
    object.counted = object.bookmark.epoch = 0;
  }
  return id;
}

void Slicer::quicken(Key key, bool was_shown) {
  Entry& entry = addresses_.find(key.first, key.second);
  if (entry.kind != Kind::kKept || entry.state != Shortcuts::kNone) return;
  const auto id = static_cast<ObjectId>(entry.owner);
  Object& object = at(id);
  if (object.destroyed_at != kAlive || object.open_calls > 0 || object.provisional) return;
  if (!was_shown) note_change(id, object);
  entry.losses = object.losses;
  entry.state =
      was_shown ? sink_.state_of(key.second, &object.bookmark) : sink_.shortcuts.unjudged();
  if (entry.state == Shortcuts::kRefused) entry.state = Shortcuts::kNone;
}

void Slicer::count_events() {
  for (const ProtocolId protocol : Ids<ProtocolId>(quick_events_.size())) {
    if (quick_events_[index(protocol)] > 0)
      sink_.count_events(protocol, std::exchange(quick_events_[index(protocol)], 0));
  }
}

}  // namespace heddle
