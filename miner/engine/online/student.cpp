#include "engine/online/student.h"

#include <absl/container/flat_hash_set.h>

#include <numeric>

#include "core/random.h"

namespace heddle {
namespace {

using namespace std::chrono_literals;

/// A thorough round waits for a lull, but no longer than this. What looks deviant at first may
/// meanwhile turn out to be the beginning of a habit.
constexpr auto kLull = 500ms;
constexpr auto kLongestWait = 3s;
/// The first model is wanted soon, so it is learned from no more than this.
constexpr std::size_t kFirstSteps = 5000;

}  // namespace

Student::Student(std::string protocol, const Model* model, Material material, Memory memory)
    : protocol_(std::move(protocol)),
      material_(std::move(material)),
      memory_(std::move(memory)),
      objects_(material_.object_count()),
      objects_studied_(objects_) {
  if (model != nullptr) model_ = *model;
  has_tried_ = model != nullptr;
}

void Student::absorb(const Material& batch, Clock::time_point now) {
  if (model_) {
    Monitor monitor(*model_);
    const std::vector<EventId> events = batch.events_in(monitor.alphabet());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Trace trace = batch.events_of(i, events);
      const auto name = [&](std::size_t at) {
        return at < trace.size() ? monitor.alphabet().name(trace[at]) : std::string();
      };
      for (const Fault& fault : monitor.judge(trace)) {
        // A fault that goes on, and is not learned, starts a round only each time that it doubles.
        Surprises& surprises = surprises_[{name(fault.position), name(fault.position - 1)}];
        surprises.count += batch.objects(i);
        is_surprised_ = is_surprised_ || surprises.count > 2 * surprises.when_studied;
      }
    }
  }
  const std::size_t known = material_.size();
  material_.add_from(batch);
  new_traces_ += material_.size() - known;
  objects_ += batch.object_count();
  last_batch_ = now;
  if (material_.length() > kMostSteps) thin();
  if (!behind_since_ && (is_surprised_ || objects_ > objects_studied_ + objects_studied_ / 2))
    behind_since_ = now;
}

/// Keeps a trace for each edge and each adjacent pair, so that nothing rare is forgotten, and then
/// a sample in which a trace is the likelier the more objects had it.
void Student::thin() {
  Random random(objects_);
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(material_.size());
  for (std::size_t i = 0; i < material_.size(); ++i)
    order.emplace_back(random.unit() / static_cast<double>(material_.objects(i)), i);
  std::ranges::sort(order);
  Alphabet alphabet;
  const std::vector<EventId> events = material_.events_in(alphabet);
  const Dfa dfa = project(model_.value_or(Model()), alphabet);
  absl::flat_hash_set<std::tuple<StateId, EventId, EventId>> covered;
  std::vector<bool> is_kept(material_.size());
  std::size_t length = 0;
  for (const auto& [priority, i] : order) {
    const std::size_t known = covered.size();
    StateId state = kStart;
    EventId previous = kGap;
    for (const EventId event : material_.events_of(i, events)) {
      covered.emplace(state, std::exchange(previous, event), event);
      state = state != kNoState && event != kGap ? dfa.next(state, event) : kNoState;
    }
    covered.emplace(state, previous, kGap);
    is_kept[i] = length < (covered.size() > known ? 3 * kMostSteps / 4 : kMostSteps / 2);
    if (is_kept[i]) length += material_[i].size();
  }
  Material kept;
  kept.add_from(material_, [&](std::size_t i) { return is_kept[i]; });
  material_ = std::move(kept);
}

Student::Need Student::need(Clock::time_point now) const {
  if (material_.size() == 0) return Need::kNone;
  if (!has_tried_) return Need::kQuick;
  const bool is_lull = now - last_batch_ >= kLull;
  // Surprises that never cease must not keep the Transformer out.
  if (behind_since_ && now - *behind_since_ >= 3 * kLongestWait) return Need::kThorough;
  if (is_surprised_) return Need::kQuick;
  const bool has_grown = new_traces_ > 0 && objects_ > objects_studied_ + objects_studied_ / 50;
  return (behind_since_ ? is_lull || now - *behind_since_ >= kLongestWait : is_lull && has_grown)
             ? Need::kThorough
             : Need::kNone;
}

Model Student::study(Need need, MiningOptions options, FindingList& deviants) {
  is_surprised_ = false;
  has_tried_ = true;
  for (auto& [pair, surprises] : surprises_) surprises.when_studied = surprises.count;
  options.memory = &memory_;
  if (need == Need::kThorough) {
    objects_studied_ = objects_;
    new_traces_ = 0;
    behind_since_.reset();
    return *(model_ = heddle::study(material_, protocol_, options, deviants));
  }
  options.use_transformer = false;
  FindingList too_early;
  if (model_ || material_.length() <= kFirstSteps)
    return *(model_ = heddle::study(material_, protocol_, options, too_early));
  Material first;
  first.add_from(material_, [&](std::size_t) { return first.length() < kFirstSteps; });
  is_surprised_ = true;
  return *(model_ = heddle::study(first, protocol_, options, too_early));
}

}  // namespace heddle
