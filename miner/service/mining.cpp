#include "service/mining.h"

#include <sys/resource.h>

namespace heddle {
namespace {

using namespace std::chrono_literals;
using Clock = Student::Clock;

constexpr auto kPause = 50ms;
/// A kill loses no more of the corpus than this.
constexpr auto kSaveInterval = 30s;
constexpr auto kRetryInterval = 1s;
constexpr int kNiceness = 10;

}  // namespace

Mining::Mining(Supply& supply, Registry& registry, MiningOptions options)
    : supply_(supply),
      registry_(registry),
      options_(std::move(options)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::string Mining::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void Mining::work(const std::stop_token& stop) {
  // On Linux this is the thread's own, and TBB's workers inherit it.
  setpriority(PRIO_PROCESS, 0, std::max(kNiceness, getpriority(PRIO_PROCESS, 0)));
  for (bool is_last = false; !is_last;) {
    is_last = stop.stop_requested();
    gather();
    const bool has_studied = !is_last && study_one();
    for (auto& [protocol, desk] : desks_) save(*protocol, desk, is_last);
    if (!has_studied && !is_last) std::this_thread::sleep_for(kPause);
  }
}

void Mining::gather() {
  try {
    supply_.gather(desks_);
    last_complaint_.clear();
  } catch (const Error& error) {
    if (std::exchange(last_complaint_, error.what()).empty())
      registry_.tell(fmt::format("cannot take batches: {}", error.what()));
    std::this_thread::sleep_for(kRetryInterval / 2);
  }
  const Clock::time_point now = Clock::now();
  for (const auto& [protocol, desk] : desks_)
    protocol->seconds_behind =
        std::chrono::duration<double>(now - desk.student.behind_since().value_or(now)).count();
}

bool Mining::study_one() {
  const Clock::time_point now = Clock::now();
  const auto most_urgent = std::ranges::max_element(desks_, {}, [&](const auto& entry) {
    return std::pair(entry.second.student.need(now), now - entry.second.studied_at);
  });
  if (most_urgent == desks_.end()) return false;
  auto& [protocol, desk] = *most_urgent;
  const Student::Need need = desk.student.need(now);
  if (need == Student::Need::kNone) return false;
  desk.studied_at = now;
  FindingList deviants;
  try {
    desk.unsaved_model = desk.student.study(need, options_, deviants);
  } catch (const std::exception& error) {
    registry_.tell(fmt::format("{}: cannot mine: {}", protocol->title(), error.what()));
    return false;
  }
  ++protocol->rounds;
  desk.is_saved = false;
  desk.saved_at = {};
  // What an enforced model allows is no deviation, however rare.
  const std::shared_ptr<const Standards> standards = protocol->track.standards();
  for (Finding finding : deviants.all()) {
    finding.service = protocol->track.service.name;
    if (!protocol->track.is_judged && !standards->enforced &&
        !standards->accepted.contains({finding.event, finding.function}))
      registry_.report(std::move(finding));
  }
  return true;
}

void Mining::save(Registry::Protocol& protocol, Desk& desk, bool is_last) {
  const Clock::time_point now = Clock::now();
  if (desk.is_saved || (now - desk.saved_at < kSaveInterval && !is_last)) return;
  std::string failure;
  try {
    // The corpus goes first, so that no model is stored without what it was learned from.
    supply_.store(protocol, desk.student);
    std::optional<std::int64_t> number;
    if (desk.unsaved_model)
      registry_.change(protocol,
                       [&] { number = protocol.versions.add_learned(*desk.unsaved_model); });
    if (number) {
      registry_.tell(fmt::format("{}: learned version {}: {}", protocol.title(), *number,
                                 describe_size(*desk.unsaved_model)));
    }
    desk.unsaved_model.reset();
    desk.is_saved = true;
    desk.saved_at = now;
  } catch (const Error& error) {
    failure = error.diagnostic();
    desk.saved_at = now - kSaveInterval + kRetryInterval;
    if (this->failure().empty())
      registry_.tell(failure + "; what is learned waits in memory until it can be stored");
  }
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
}

}  // namespace heddle
