#include "engine/online/watch.h"

#include <algorithm>
#include <bit>

namespace heddle {
namespace {

using Stage = Slice::Stage;

constexpr std::size_t kMostObjects = 2'000'000;
constexpr std::size_t kMostTombstones = std::size_t{1} << 18;
constexpr std::size_t kStepBudget = std::size_t{1} << 23;
constexpr std::size_t kLongestLesson = 2048;
constexpr std::size_t kWindow = 64;
/// Once a batch is this long, a new trace gets in only if it surprises the learned model.
constexpr std::size_t kBatchSteps = 100'000;

/// Of the objects that the models foretell, so many are learned from between two exchanges. Then
/// one stands for several.
constexpr std::uint64_t kWholeObjects = 1000;
constexpr std::uint64_t kWeightOfFurther = 31;

}  // namespace

void Budget::update_limits(std::size_t processes) {
  limits = {.tombstones =
                std::max<std::size_t>(kMostTombstones / std::max<std::size_t>(processes, 4), 256),
            .steps = std::clamp(kStepBudget / (live_objects + 1), kWindow, kLongestLesson),
            .is_full = objects >= kMostObjects};
}

std::uint64_t Watch::begin(ProtocolId protocol) {
  if (index(protocol) >= lanes_.size()) lanes_.resize(index(protocol) + 1);
  std::unique_ptr<Lane>& lane = lanes_[index(protocol)];
  if (!lane) [[unlikely]] {
    lane = std::make_unique<Lane>(keeper_.track(service_, catalog[protocol].name),
                                  Transcriber(catalog));
    adopt_standards(protocol, *lane);
  }
  ++lane->live_objects;
  ++budget_.live_objects;
  ++budget_.objects;
  return ++serials_;
}

void Watch::adopt_standards(ProtocolId protocol, Lane& lane) {
  if (lane.standards == lane.track.standards() && lane.hashes == catalog[protocol].hashes) return;
  lane.hashes = catalog[protocol].hashes;
  lane.standards = lane.track.standards();
  ++lane.epoch;
  lane.findings.clear();
  lane.deadlines.clear();
  shortcuts.clear();
  states_.clear();
  lane.judges.clear();
  for (const Model& model : checked_) {
    if (protocol_of(model, catalog) == protocol) lane.judges.emplace_back(catalog, protocol, model);
  }
  if (lane.standards->enforced)
    lane.judges.emplace_back(catalog, protocol, *lane.standards->enforced);
  for (const Judge& judge : lane.judges) {
    if (!judge.changed_calls().empty())
      keeper_.tell(fmt::format("{}: {}", service_.name, warn_of_changes(judge.changed_calls())));
  }
  lane.track.is_judged = !lane.judges.empty();
  lane.judges.emplace_back(catalog, protocol,
                           lane.standards->learned ? *lane.standards->learned : Model());
}

Shortcuts::State Watch::state_for(ProtocolId protocol, const Beliefs& beliefs) {
  const auto known = states_.find(std::pair(protocol, beliefs));
  if (known != states_.end()) return known->second;
  const Shortcuts::State state = shortcuts.add_state();
  if (state == Shortcuts::kRefused) return state;
  beliefs_.resize(shortcuts.row_of(state) + 1);
  beliefs_.back() = beliefs;
  return states_[{protocol, beliefs}] = state;
}

Shortcuts::State Watch::state_of(ProtocolId protocol, const Bookmark* bookmark) {
  Lane* const lane = index(protocol) < lanes_.size() ? lanes_[index(protocol)].get() : nullptr;
  // With no model yet, every step is a surprise.
  if (lane == nullptr || !lane->standards->learned) return Shortcuts::kRefused;
  if (bookmark != nullptr)
    return bookmark->epoch == lane->epoch ? state_for(protocol, bookmark->beliefs)
                                          : Shortcuts::kRefused;
  if (!shortcuts.is_current(lane->start))
    lane->start = state_for(protocol, Beliefs(lane->judges.size(), 0));
  return lane->start;
}

Shortcuts::State Watch::follow(Shortcuts::State from, StepId step) {
  const ProtocolId protocol = catalog[step].protocol;
  std::vector<Judge>& judges = lanes_[index(protocol)]->judges;
  Beliefs beliefs = beliefs_[shortcuts.row_of(from)];
  for (std::size_t i = 0; i < judges.size(); ++i) {
    // A step without its time calls deadlines off, which only a slice can.
    if (judges[i].has_deadlines() ||
        !judges[i]
             .advance({&step, 1}, 0, catalog[step].effect == Effect::kDestroy, beliefs[i])
             .empty())
      return Shortcuts::kRefused;
  }
  return state_for(protocol, beliefs);
}

void Watch::take_whole(ProtocolId protocol, Steps earlier, std::span<const std::uint16_t> latest) {
  Lane& lane = *lanes_[index(protocol)];
  --lane.live_objects;
  --budget_.live_objects;
  --budget_.objects;
  const std::uint64_t weight = ++lane.whole_objects <= kWholeObjects ? 1 : kWeightOfFurther;
  if (lane.whole_objects % weight != 0) return;
  lesson_.assign(earlier.begin(), earlier.end());
  for (const std::uint16_t step : latest) lesson_.push_back(static_cast<StepId>(step));
  const Steps trace = lane.transcriber.transcribe(lesson_);
  Material& material = lane.transcriber.material;
  if (material.length() < kBatchSteps || material.has(trace)) material.add(trace, weight);
}

template <class Explain>
bool Watch::note(Lane& lane, const FaultKey& key, Explain explain) {
  const auto [entry, is_new] = lane.findings.try_emplace(key);
  Known& known = entry->second;
  if (is_new) {
    known.finding = explain();
    known.finding.service = service_.name;
    known.finding.count = 0;
    known.is_accepted =
        lane.standards->accepted.contains({known.finding.event, known.finding.function});
  }
  if (!known.is_accepted) ++known.finding.count;
  return !known.is_accepted;
}

void Watch::judge(const Slice& slice, Steps life, bool ends, Lane& lane) {
  Bookmark& mark = slice.bookmark;
  if (std::exchange(mark.epoch, lane.epoch) != lane.epoch) {
    // What it did under the models before is not judged again.
    mark.beliefs.assign(lane.judges.size(), 0);
    for (std::size_t i = 0; i < lane.judges.size() && slice.seen > 0; ++i)
      lane.judges[i].advance(life.first(slice.seen), 0, false, mark.beliefs[i]);
  }
  if (const auto at = find_orphans(life, slice.seen, catalog);
      at && note(lane, {life[*at], FindingKind::kViolation, false, {}},
                 [&] { return lane.judges.back().explain_orphans(life, *at); })) {
    mark.first_fault = std::min(mark.first_fault, static_cast<std::uint32_t>(*at));
  }
  for (std::size_t i = 0; i + 1 < lane.judges.size(); ++i) {
    // One fault is one finding, however many models see it.
    const std::uint32_t seen_by_others = mark.first_fault;
    std::span<const Fault> faults = lane.judges[i].advance(life, slice.seen, ends, mark.beliefs[i]);
    if (!slice.times.empty() && lane.judges[i].has_deadlines()) {
      std::vector<Timekeeper::Running>& running = lane.deadlines[slice.serial];
      running.resize(lane.judges.size());
      faults = lane.judges[i].keep_time(slice.times, slice.seen, running[i]);
    }
    for (const Fault& fault : faults) {
      if (fault.position == seen_by_others) continue;
      const bool at_end = fault.position == life.size();
      const bool counts =
          note(lane, {life[at_end ? 0 : fault.position], fault.kind, at_end, fault.deadline},
               [&] { return lane.judges[i].explain(life, fault); });
      if (counts && fault.kind != FindingKind::kNovel && !fault.deadline)
        mark.first_fault = std::min(mark.first_fault, static_cast<std::uint32_t>(fault.position));
    }
  }
  // A stretch without times may have met any deadline.
  if (!lane.deadlines.empty() && (ends || (slice.times.empty() && slice.seen < life.size())))
    lane.deadlines.erase(slice.serial);
  if (!lane.standards->learned) {
    mark.first_surprise = 0;
  } else if (const auto faults =
                 lane.judges.back().advance(life, slice.seen, ends, mark.beliefs.back());
             !faults.empty()) {
    mark.first_surprise =
        std::min(mark.first_surprise, static_cast<std::uint32_t>(faults[0].position));
  }
}

void Watch::learn(const Slice& slice, Steps life, bool ends, Lane& lane) {
  const Bookmark& mark = slice.bookmark;
  const std::size_t sound = std::min<std::size_t>(life.size(), mark.first_fault);
  std::size_t at = mark.was_cut ? 1 : 0;
  lesson_.clear();
  const auto add = [&](std::size_t begin, std::size_t length) {
    if (begin >= sound) return;
    if (begin > at) lesson_.push_back(kGapStep);
    const std::size_t from = std::max(at, begin);
    at = std::max(from, std::min(begin + length, sound));
    lesson_.insert(lesson_.end(), life.begin() + static_cast<std::ptrdiff_t>(from),
                   life.begin() + static_cast<std::ptrdiff_t>(at));
  };
  add(at, kLongestLesson);
  add(mark.first_surprise - std::min<std::size_t>(mark.first_surprise, kWindow), 2 * kWindow);
  add(sound - std::min(sound, kWindow), kWindow);
  if (!ends || mark.first_fault != kNowhere) lesson_.push_back(kGapStep);

  Material& material = lane.transcriber.material;
  const Steps trace = lane.transcriber.transcribe(lesson_);
  const bool has_room =
      material.length() <
      (mark.first_surprise < sound + 1 && lane.standards->learned ? 2 : 1) * kBatchSteps;
  if (trace.empty()) return;
  if (has_room || material.has(trace)) material.add(trace, 1);
}

bool Watch::take(const Slice& slice) {
  Lane& lane = *lanes_[index(slice.protocol)];
  Bookmark& mark = slice.bookmark;
  const Steps fresh = slice.steps.subspan(slice.seen);
  lane.events +=
      fresh.size() - slice.counted - static_cast<std::size_t>(std::ranges::count(fresh, kGapStep));
  if (slice.stage == Stage::kLast && !mark.was_taken_whole) --budget_.objects;

  const bool is_destroyed = slice.destroyed_at != kNowhere;
  const Steps life = is_destroyed ? slice.steps.first(slice.destroyed_at + 1) : slice.steps;
  if (life.size() < slice.steps.size() && slice.seen <= life.size()) {
    note(lane, {slice.steps[life.size()], FindingKind::kViolation, false, {}}, [&] {
      return lane.judges.front().explain_use_after_destroy(slice.steps, slice.destroyed_at);
    });
  }
  if (mark.has_ended) return false;
  mark.has_ended = is_destroyed || slice.stage == Stage::kLast;
  if (mark.has_ended) {
    --lane.live_objects;
    --budget_.live_objects;
  }
  if (life.empty()) return false;

  judge(slice, life, mark.has_ended, lane);
  // An object that lives on is learned from as it is cut, or if it has done something new.
  if (mark.has_ended || slice.stage == Stage::kCut ||
      (slice.stage == Stage::kOverdue && mark.first_surprise != kNowhere)) {
    learn(slice, life, mark.has_ended, lane);
    mark.first_surprise = kNowhere;
  }
  if (slice.stage == Stage::kCut) {
    mark.was_cut = true;
    // The steps that stay may hold the fault, so only what follows the next cut is learned.
    mark.first_fault =
        mark.first_fault != kNowhere && mark.first_fault + kWindow > life.size() ? 0 : kNowhere;
  }
  return mark.first_surprise != kNowhere;
}

void Watch::note_trouble(const std::string& sentence) {
  // A program that is attached again and again would fill the log.
  if (std::has_single_bit(++service_.troubles))
    keeper_.tell(fmt::format("{}: {}", service_.name, sentence));
}

bool Watch::exchange() {
  bool is_left = false;
  for (const ProtocolId protocol : Ids<ProtocolId>(lanes_.size())) {
    if (!lanes_[index(protocol)]) continue;
    Lane& lane = *lanes_[index(protocol)];
    for (auto& [key, known] : lane.findings) {
      if (known.finding.count > 0) keeper_.report(known.finding);
      known.finding.count = 0;
    }
    lane.track.events += std::exchange(lane.events, 0);
    lane.track.live_objects += std::exchange(lane.live_objects, 0);
    lane.whole_objects = 0;
    lane.track.offer(lane.transcriber);
    is_left = is_left || lane.transcriber.material.size() > 0;
    adopt_standards(protocol, lane);
  }
  return is_left;
}

}  // namespace heddle
