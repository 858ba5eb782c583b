#include "collect/slicer.h"

#include <algorithm>

namespace heddle {
namespace {

using wire::Phase;

/// Enough for a finding's history.
constexpr std::size_t kKeptSteps = 20;
constexpr std::size_t kSmallCapacity = 64;

void add_gap(std::vector<StepId>& steps) {
  if (steps.empty() || steps.back() != kGapStep) steps.push_back(kGapStep);
}

}  // namespace

Slicer::Slicer(SliceSink& sink, std::function<std::vector<SiteId>()> read_sites, bool is_late)
    : catalog_(sink.catalog), sink_(sink), read_sites_(std::move(read_sites)), is_late_(is_late) {}

Slicer::Meaning Slicer::look_up(const wire::Record& record) {
  const std::size_t position = record.site() - std::size_t{1};
  if (position >= sites_.size()) std::ranges::copy(read_sites_(), std::back_inserter(sites_));
  if (position >= sites_.size()) throw Error("a record names a call site that does not exist");
  const StepId id = catalog_.step(sites_[position], record.label(), record.outcome());
  const Step& step = catalog_[id];
  const CallSite& site = catalog_[step.site];
  const bool is_simple =
      step.finished && site.role == step.effect && !site.brings_state && !site.on_change;
  const std::size_t column = sink_.shortcuts.column_of(step);
  const bool has_shortcut =
      is_simple && !site.has_parent && column < Shortcuts::kColumns && index(id) <= UINT16_MAX;
  quick_events_.resize(std::max(quick_events_.size(), index(step.protocol) + 1));
  return {record.step(),
          id,
          step.protocol,
          step.effect,
          step.finished,
          is_simple && site.role == Effect::kUse,
          has_shortcut ? step.effect : Effect::kFailedCreate,
          static_cast<std::uint8_t>(column)};
}

void Slicer::take(std::size_t ring, std::span<const wire::Record> records) {
  if (ring >= rings_.size()) rings_.resize(ring + 1);
  RingState& state = rings_[ring];
  for (const wire::Record& record : records.first(std::min(records.size(), kPrefetched)))
    addresses_.view().prefetch(record.object);
  for (; !records.empty(); records = records.subspan(1)) {
    if (state.values.empty()) records = records.subspan(take_shortcuts(records));
    if (records.empty()) break;
    take_any(records[0], state);
  }
}

void Slicer::take_value(const wire::Record& record, RingState& ring) {
  if (ring.values.size() > wire::kMaxFields + 1 ||
      std::exchange(ring.sampled_object, record.object) != record.object)
    ring.values.clear();
  const auto half = static_cast<std::uint32_t>(record.word);
  const auto upper = std::exchange(ring.upper_half, std::nullopt);
  if ((record.word & wire::kUpperHalf) != 0) {
    ring.upper_half = std::uint64_t{half} << 32;
  } else {
    ring.values.push_back(upper ? static_cast<std::int64_t>(*upper | half)
                                : static_cast<std::int32_t>(half));
  }
}

void Slicer::take_any(const wire::Record& record, RingState& ring) {
  if (record.lost()) {
    lose(wire::stripe_of(record.object));
    ring.values.clear();
  }
  if (record.is_value()) return take_value(record, ring);
  Meaning meaning = meaning_of(record);
  if (ring.sampled_object != record.object) ring.values.clear();
  now_ = kNoTime;
  if (const auto tick =
          ring.values.empty() ? std::nullopt : catalog_[catalog_[meaning.step].site].tick) {
    now_ = clocks_[meaning.protocol].read(ring.values.back(), *tick);
    ring.values.pop_back();
  }
  std::optional<std::uint64_t> parent;
  if (!ring.values.empty() && catalog_[catalog_[meaning.step].site].has_parent) {
    parent = ring.values.back();
    ring.values.pop_back();
  }
  if (!ring.values.empty()) meaning.step = catalog_.with_values(meaning.step, ring.values);
  ring.values.clear();
  ring.upper_half.reset();
  std::vector<OpenCall>& open = ring.open;
  switch (record.phase()) {
    case Phase::kWhole:
      if (meaning.effect == Effect::kCreate || meaning.effect == Effect::kFailedCreate) {
        create(record, meaning, parent);
      } else {
        leave(enter(record, meaning.protocol, open), meaning);
      }
      break;
    case Phase::kEnter:
      if (open.size() > 2 * wire::kMaxOpenCalls) throw Error("its calls never return");
      open.push_back(enter(record, meaning.protocol, open));
      break;
    case Phase::kLeave:
      // Only a jump out of a probe leaves the two records unpaired.
      while (!open.empty() && (open.back().entered.object != record.object ||
                               open.back().entered.site() != record.site())) {
        abandon(open.back());
        open.pop_back();
      }
      if (open.empty()) {
        forget({record.object, meaning.protocol});
      } else {
        leave(open.back(), meaning);
        open.pop_back();
      }
      break;
    case Phase::kBlur:
      forget({record.object, meaning.protocol});
      break;
  }
  quicken({record.object, meaning.protocol}, false);
}

void Slicer::lose(std::size_t stripe) {
  ++losses_[stripe];
  lost_any_ = true;
  ++all_losses_;
}

void Slicer::lose_everywhere() {
  for (std::size_t stripe = 0; stripe < wire::kStripes; ++stripe) lose(stripe);
}

void Slicer::stamp(ObjectId id) {
  if (now_ == kNoTime) return;
  std::vector<Micros>& times = annals_[id].times;
  times.resize(at(id).steps.size(), kNoTime);
  times.back() = std::exchange(now_, kNoTime);
}

/// A board has already left out the repeats of a global object's polls.
bool Slicer::is_change(ObjectId id, StepId step) {
  const CallSite& site = catalog_[catalog_[step].site];
  if (!site.on_change || (site.is_global && is_board)) return true;
  Object& object = at(id);
  const bool is_fragment = !object.steps.empty() && object.steps[0] == kGapStep;
  const Annals::Poll poll =
      annals_[id].poll(site.name, catalog_[step].event, object.losses + (is_fragment ? 1 : 0));
  if (poll == Annals::Poll::kUnknown) add_gap(object.steps);
  return poll == Annals::Poll::kChanged;
}

void Slicer::create(const wire::Record& record, const Meaning& meaning,
                    std::optional<std::uint64_t> parent) {
  const CallSite& site = catalog_[catalog_[meaning.step].site];
  const Key key{record.object, meaning.protocol};
  const bool failed = meaning.effect == Effect::kFailedCreate;
  if (const auto found = find(key)) {
    Object& old = at(*found);
    const bool alive = old.destroyed_at == kAlive;
    // Cleaning up after a failed create is no misuse of what was at that address before.
    if (failed && alive) return;
    if (alive && site.again && !old.provisional) {
      Meaning use = meaning;
      use.step = catalog_.variant(meaning.step, use.effect = Effect::kUse, false);
      return leave(enter(record, meaning.protocol, {}), use);
    }
    if (alive && old.provisional && old.shown == 0) {
      old.steps.clear();
    } else if (alive && catalog_[meaning.protocol].foreign) {
      add_gap(old.steps);
    }
    retire(*found);
  }
  if (failed) return;
  const ObjectId id = start(key);
  Object& object = at(id);
  note_change(id, object);
  object.provisional = record.inner();
  object.references = 0;
  object.steps.push_back(meaning.step);
  stamp(id);
  if (site.brings_state) add_gap(object.steps);
  if (!parent) return;
  parents_[id] = *parent;
  ++families_.try_emplace(*parent, Family{0, all_losses_}).first->second.children;
}

void Slicer::forget(Key key) {
  if (const auto found = find(key); found && at(*found).destroyed_at != kAlive) retire(*found);
  const auto live = find(key);
  const ObjectId id = live ? *live : start(key);
  Object& object = at(id);
  note_change(id, object);
  add_gap(object.steps);
  object.blurred = true;
  object.references = -1;
  ++all_losses_;
}

inline Slicer::OpenCall Slicer::enter(const wire::Record& record, ProtocolId protocol,
                                      std::span<const OpenCall> open) {
  const Key key{record.object, protocol};
  ObjectId id = find(key).value_or(kIgnored);
  if (id == kIgnored || at(id).destroyed_at != kAlive) [[unlikely]] {
    // A create is setting up an object that it has yet to return.
    if (record.inner() || catalog_[catalog_[meaning_of(record).step].site].inherited)
      return {kIgnored, false, record};
    const ProtocolInfo& info = catalog_[protocol];
    const bool is_first = id == kIgnored;
    const bool uncertain =
        is_first ? is_late_ || losses_[wire::stripe_of(key.first)] > 0 : missed_events(at(id));
    if (is_first || uncertain || (info.foreign && !at(id).is_handed_over) || !info.creates) {
      if (!is_first) retire(id);
      id = start(key);
      if (uncertain || info.foreign || info.creates) add_gap(at(id).steps);
    }
  }
  Object& object = at(id);
  if (object.open_calls++ == 0) [[likely]] {
    object.overlapped = false;
  } else {
    // A call that the description keeps when nested does not race with its own thread.
    const auto own = std::count_if(open.begin(), open.end(),
                                   [&](const OpenCall& call) { return call.object == id; });
    object.overlapped |= own + 1 < object.open_calls;
  }
  object.provisional = object.provisional && record.inner();
  const bool began_earlier =
      record.phase() == Phase::kWhole && std::exchange(object.blurred, false);
  return {id, object.destroyed_at != kAlive && !began_earlier, record};
}

/// Applies what depends on the object's past. Returns nothing for a call that is only counted.
std::optional<Slicer::Meaning> Slicer::settle(Object& object, Meaning meaning) {
  const Effect effect = meaning.effect;
  if (effect == Effect::kRetain || (effect == Effect::kRelease && object.references != 0)) {
    if (object.references >= 0) object.references += effect == Effect::kRetain ? 1 : -1;
    // Any release may then have been the last.
    if (object.references < 0) add_gap(object.steps);
    return std::nullopt;
  }
  object.is_handed_over = effect == Effect::kTransfer;
  if (effect == Effect::kRelease || effect == Effect::kTransfer) meaning.effect = Effect::kDestroy;
  const auto family = families_.find(object.key.first);
  const bool ends =
      effect == Effect::kRelease || catalog_[catalog_[meaning.step].site].role == Effect::kDestroy;
  // After a loss, a child may have ended unseen.
  const bool orphans = ends && family != families_.end() && family->second.losses == all_losses_;
  if (orphans || meaning.effect != effect)
    meaning.step = catalog_.variant(meaning.step, meaning.effect, orphans);
  if (family != families_.end() && meaning.effect == Effect::kDestroy)
    family->second.losses = ~std::uint64_t{0};
  return meaning;
}

inline void Slicer::append(ObjectId id, const Meaning& meaning) {
  Object& object = at(id);
  const bool has_missed = missed_events(object);
  if (has_missed) object.references = -1;
  if (has_missed || object.overlapped) add_gap(object.steps);
  if (!meaning.is_plain && meaning.finished && !is_change(id, meaning.step)) return;
  const std::optional<Meaning> settled = meaning.is_plain ? meaning : settle(object, meaning);
  if (!settled) return;
  object.steps.push_back(settled->step);
  stamp(id);
  if (settled->effect == Effect::kDestroy) {
    bury(id);
  } else if (object.overlapped ||
             (!meaning.is_plain &&
              (!meaning.finished || catalog_[catalog_[meaning.step].site].brings_state))) {
    add_gap(object.steps);
  }
}

/// It lives on with its new owner, so only destroying it is a misuse. Where untraced code may have
/// reused the handle, only a destroy that fails shows that.
void Slicer::leave_handed_over(ObjectId id, const Meaning& meaning) {
  const Step& step = catalog_[meaning.step];
  if (catalog_[step.site].role != Effect::kDestroy) return;
  if (step.failed || !catalog_[meaning.protocol].foreign) at(id).steps.push_back(meaning.step);
  at(id).is_handed_over = false;
}

void Slicer::leave_parent(ObjectId id) {
  const auto parent = parents_.find(id);
  if (parent == parents_.end()) return;
  const auto family = families_.find(parent->second);
  if (--family->second.children == 0) families_.erase(family);
  parents_.erase(parent);
}

inline void Slicer::leave(const OpenCall& call, const Meaning& meaning) {
  if (call.object == kIgnored) return;
  Object& object = at(call.object);
  std::vector<StepId>& steps = object.steps;
  --object.open_calls;
  note_change(call.object, object);
  if (object.is_handed_over) [[unlikely]] {
    leave_handed_over(call.object, meaning);
  } else if (call.after_destroy) [[unlikely]] {
    steps.push_back(meaning.step);
  } else if (object.destroyed_at != kAlive) [[unlikely]] {
    // It raced with the destroy, but began in time.
    steps.insert(steps.begin() + object.destroyed_at, {meaning.step, kGapStep});
    object.destroyed_at += 2;
  } else {
    append(call.object, meaning);
  }
  release_if_done(call.object);
}

void Slicer::abandon(const OpenCall& call) {
  leave(call, meaning_of({0, wire::with_outcome(call.entered.word, wire::code::kUnfinished)}));
}

void Slicer::evict_one() {
  const std::span<const Entry> entries = addresses_.entries();
  for (int tries = 32; tries > 0; --tries) {
    const Entry& entry = entries[(next_to_evict_ += 7919) % entries.size()];
    if (entry.kind == Kind::kEmpty || entry.kind == Kind::kEnded) continue;
    const ObjectId id = *find({entry.address, static_cast<ProtocolId>(entry.protocol)});
    if (at(id).destroyed_at == kAlive) add_gap(at(id).steps);
    is_late_ = true;
    return retire(id);
  }
}

Slicer::ObjectId Slicer::allocate(Key key, std::uint64_t serial, std::uint32_t losses) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<ObjectId>(objects_.size()));
    objects_.emplace_back();
  }
  const ObjectId id = unused_.back();
  unused_.pop_back();
  at(id) = {.steps = std::move(at(id).steps),
            .key = key,
            .serial = serial,
            .losses = losses,
            .is_changed = at(id).is_changed,
            .addressable = true};
  return id;
}

void Slicer::recycle(ObjectId id) {
  Object& object = at(id);
  object.addressable = false;
  if (object.steps.capacity() > kSmallCapacity) object.steps = std::vector<StepId>();
  object.steps.clear();
  unused_.push_back(id);
}

Slicer::ObjectId Slicer::start(Key key) {
  if (sink_.limits().is_full) evict_one();
  const ObjectId id = allocate(key, sink_.begin(key.second), losses_[wire::stripe_of(key.first)]);
  Entry& entry = occupy(key);
  entry.kind = Kind::kKept;
  entry.owner = static_cast<std::uint32_t>(id);
  return id;
}

inline bool Slicer::missed_events(Object& object) {
  const std::uint32_t losses = losses_[wire::stripe_of(object.key.first)];
  return std::exchange(object.losses, losses) != losses;
}

void Slicer::bury(ObjectId id) {
  if (!parents_.empty()) leave_parent(id);
  at(id).destroyed_at = static_cast<std::uint32_t>(at(id).steps.size() - 1);
  if (!at(id).addressable) return;
  tombstones_.emplace_back(id, at(id).serial);
  while (tombstones_.size() > sink_.limits().tombstones) {
    const auto [oldest, serial] = tombstones_.front();
    tombstones_.pop_front();
    if (at(oldest).addressable && at(oldest).serial == serial &&
        at(oldest).destroyed_at != kAlive) {
      retire(oldest);
    }
  }
}

void Slicer::retire(ObjectId id) {
  if (!parents_.empty()) leave_parent(id);
  addresses_.erase(addresses_.find(at(id).key.first, at(id).key.second));
  at(id).addressable = false;
  release_if_done(id);
}

inline void Slicer::release_if_done(ObjectId id) {
  Object& object = at(id);
  if (object.addressable || object.open_calls > 0) [[likely]] {
    return;
  }
  // An object that this process did not make is not its to end.
  const bool is_fragment = !object.steps.empty() && object.steps[0] == kGapStep;
  if (object.destroyed_at == kAlive && (missed_events(object) || is_fragment))
    add_gap(object.steps);
  show(id, Slice::Stage::kLast);
  if (!annals_.empty()) annals_.erase(id);
  recycle(id);
}

void Slicer::show(ObjectId id, Slice::Stage stage) {
  Object& object = at(id);
  Times times;
  if (const auto annals = annals_.empty() ? annals_.end() : annals_.find(id);
      annals != annals_.end() && !annals->second.times.empty()) {
    annals->second.times.resize(object.steps.size(), kNoTime);
    times = annals->second.times;
  }
  const bool is_awaited =
      sink_.take({object.key.second, object.serial, object.steps, object.shown, object.destroyed_at,
                  stage, object.bookmark, times, std::exchange(object.counted, 0)});
  object.shown = static_cast<std::uint32_t>(object.steps.size());
  if (is_awaited && !std::exchange(object.is_awaited, true)) awaited_.push_back(id);
}

void Slicer::cut(ObjectId id) {
  Object& object = at(id);
  // The times of what has been shown are not needed again.
  if (const auto annals = annals_.find(id); annals != annals_.end()) annals->second.times = {};
  std::vector<StepId>& steps = object.steps;
  const bool is_alive = object.destroyed_at == kAlive;
  // One use after the destroy stays, so that no later one counts as another fault.
  if (!is_alive) steps.resize(std::min<std::size_t>(steps.size(), object.destroyed_at + 2));
  if (steps.size() > kKeptSteps + 2) {
    const std::size_t dropped = steps.size() - kKeptSteps - 2;
    steps.erase(steps.begin() + 1, steps.begin() + 1 + static_cast<std::ptrdiff_t>(dropped));
    steps[1] = kGapStep;
    if (!is_alive) object.destroyed_at -= static_cast<std::uint32_t>(dropped);
  }
  if (steps.capacity() > kSmallCapacity) steps.shrink_to_fit();
  object.shown = static_cast<std::uint32_t>(steps.size());
}

void Slicer::flush() {
  const std::size_t most_steps = sink_.limits().steps;
  for (const ObjectId id : changed_) {
    if (at(id).addressable && at(id).destroyed_at == kAlive) find(at(id).key);
    Object& object = at(id);
    object.is_changed = false;
    const bool is_alive = object.destroyed_at == kAlive;
    const bool is_long = object.steps.size() > most_steps;
    // These may yet have steps taken out, or put in before the destroy.
    const bool is_unsettled = is_alive ? object.provisional && !is_long : object.open_calls > 0;
    if (!object.addressable || is_unsettled) continue;
    show(id, is_long ? Slice::Stage::kCut : Slice::Stage::kGoesOn);
    if (is_long || !is_alive) cut(id);
    if (is_alive) quicken(object.key, true);
  }
  changed_.clear();
  count_events();
}

void Slicer::revisit() {
  for (const ObjectId id : std::exchange(overdue_, std::exchange(awaited_, {}))) {
    Object& object = at(id);
    if (std::exchange(object.is_awaited, false) && object.addressable &&
        object.destroyed_at == kAlive) {
      find(object.key);
      show(id, Slice::Stage::kOverdue);
      quicken(object.key, true);
    }
  }
}

void Slicer::finish(bool exited_normally) {
  for (RingState& ring : rings_) {
    for (; !ring.open.empty(); ring.open.pop_back()) abandon(ring.open.back());
  }
  // One at a time, so that few of them are ever in the slower form.
  addresses_.rebuild([](const Entry& entry) { return entry.kind != Kind::kEnded; });
  for (const Entry& entry : addresses_.entries()) {
    while (entry.kind != Kind::kEmpty) {
      const ObjectId id = *find({entry.address, static_cast<ProtocolId>(entry.protocol)});
      if (at(id).destroyed_at == kAlive &&
          (!exited_normally || catalog_[at(id).key.second].foreign))
        add_gap(at(id).steps);
      retire(id);
    }
  }
  count_events();
}

}  // namespace heddle
