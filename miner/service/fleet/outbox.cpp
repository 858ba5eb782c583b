#include "service/fleet/outbox.h"

#include <cmath>

#include "core/random.h"
#include "monitor/monitor.h"

namespace heddle {
namespace {

using namespace std::chrono_literals;

constexpr auto kShortestInterval = 500ms;
constexpr auto kSteadyInterval = 5s;
constexpr auto kLongestInterval = 60s;

/// A batch is steady work's worth once it stands for this many events.
constexpr std::uint64_t kWorthyEvents = 50'000;
constexpr std::uint64_t kEventsPerStep = 100;
constexpr std::size_t kFewestSteps = 200;
constexpr std::size_t kMostSteps = 20'000;

/// So many steps go at once, for a first model and its evidence.
constexpr std::size_t kFirstSteps = 40'000;
constexpr std::size_t kMostFindings = 200;

/// Priority sampling, after Duffield, Lund and Thorup: the traces that are kept count for those
/// that are not, so a rare fault stays rare.
Material sample(const Material& all, std::size_t steps) {
  Random random(all.object_count());
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    order.emplace_back(static_cast<double>(all.objects(i)) / (1 - random.unit()), i);
  std::ranges::sort(order, std::greater());
  std::vector<bool> is_kept(all.size());
  std::size_t kept = 0;
  for (std::size_t length = 0; kept < order.size() && length < steps; ++kept) {
    is_kept[order[kept].second] = true;
    length += all[order[kept].second].size();
  }
  const auto least =
      static_cast<std::uint64_t>(kept < order.size() ? std::llround(order[kept].first) : 0);
  Material sampled;
  sampled.add_weighted(
      all, [&](std::size_t i) { return is_kept[i] ? std::max(all.objects(i), least) : 0; });
  return sampled;
}

}  // namespace

void Outbox::add(const Material& material) {
  const std::shared_ptr<const Model> learned = track_.standards()->learned;
  if (std::exchange(model_, learned) != learned) patience_ = {};
  std::vector<bool> surprises(material.size());
  if (learned) {
    Monitor monitor(*learned);
    const std::vector<EventId> events = material.events_in(monitor.alphabet());
    for (std::size_t i = 0; i < material.size(); ++i)
      surprises[i] = !monitor.judge(material.events_of(i, events)).empty();
  }
  usual_.add_from(material, [&](std::size_t i) { return !surprises[i]; });
  surprising_.add_from(material, [&](std::size_t i) { return surprises[i]; });
  for (Material* kept : {&usual_, &surprising_}) {
    if (kept->length() > 10 * kMostSteps) *kept = sample(*kept, 2 * kMostSteps);
  }
}

void Outbox::add(Finding finding) {
  if (sent_findings_.size() < FindingLog::kMostFindings &&
      sent_findings_.insert(finding.key()).second)
    has_new_finding_ = true;
  findings_.add(std::move(finding));
}

std::optional<Batch> Outbox::take(Clock::time_point now, bool is_last) {
  const std::uint64_t events = track_.events - sent_events_;
  if (events == 0 && usual_.size() == 0 && surprising_.size() == 0 && findings_.all().empty())
    return std::nullopt;
  const Clock::duration waited = now - sent_at_;
  const bool is_young = sent_steps_ < kFirstSteps && usual_.size() > 0;
  const bool is_urgent =
      has_new_finding_ || ((is_young || surprising_.size() > 0) && waited >= patience_);
  const Clock::duration interval = is_urgent                 ? Clock::duration(kShortestInterval)
                                   : events >= kWorthyEvents ? kSteadyInterval
                                                             : kLongestInterval;
  if (waited < interval && !is_last) return std::nullopt;
  if (is_urgent)
    patience_ =
        std::min<Clock::duration>(patience_ * 3 / 2 + kShortestInterval / 4, kLongestInterval);

  Batch batch{
      .events = events,
      .material = sample(usual_, is_young ? kMostSteps
                                          : std::clamp<std::size_t>(events / kEventsPerStep,
                                                                    kFewestSteps, kMostSteps))};
  batch.material.add_from(sample(surprising_, kMostSteps));
  const FindingList findings = std::exchange(findings_, {});
  for (const Finding& finding : findings.all()) {
    if (batch.findings.size() < kMostFindings) {
      batch.findings.push_back(finding);
    } else {
      findings_.add(finding);
    }
  }
  usual_ = {};
  surprising_ = {};
  has_new_finding_ = !findings_.all().empty();
  sent_events_ += events;
  sent_steps_ += batch.material.length();
  sent_at_ = now;
  return batch;
}

}  // namespace heddle
