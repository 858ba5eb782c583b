#include "engine/online/drain.h"

#include "core/file_names.h"

namespace heddle {
namespace {

using namespace std::chrono_literals;

constexpr auto kFlushInterval = 10ms;
/// An object that is still alive after this, or twice this, is not waited for.
constexpr auto kRevisitInterval = 150ms;
/// Each new build adds its call sites. Past this many, later processes start a fresh catalog.
constexpr std::size_t kLargestCatalog = 400'000;

}  // namespace

Drain::Drain(Listener& listener, Keeper& keeper, std::vector<Model> checked)
    : keeper_(keeper),
      checked_(std::move(checked)),
      collector_(listener, [this](const std::string& name) { return watch_for(name); }) {
  budget_.update_limits(0);
}

std::shared_ptr<SliceSink> Drain::watch_for(const std::string& name) {
  Service& service = keeper_.service(name);
  const auto latest = std::ranges::find_if(
      watches_, [&](const auto& watch) { return &watch->service() == &service; });
  if (latest != watches_.end() && (*latest)->catalog.size() < kLargestCatalog) return *latest;
  return watches_.emplace_front(std::make_shared<Watch>(service, keeper_, checked_, budget_));
}

void Drain::add_board(const LineOptions& options) {
  boards_.emplace_back(options, watch_for(stem_of(options.firmware)));
}

void Drain::exchange() {
  std::map<Service*, std::int64_t> processes;
  std::size_t all = 0;
  watches_.remove_if([&](const std::shared_ptr<Watch>& watch) {
    const std::int64_t attached = watch.use_count() - 1;
    const bool is_latest = !processes.contains(&watch->service());
    processes[&watch->service()] += attached;
    all += static_cast<std::size_t>(attached);
    return !watch->exchange() && attached == 0 && !is_latest;
  });
  for (const auto& [service, count] : processes) service->processes = count;
  budget_.update_limits(all);
}

void Drain::run(int stop, const std::function<bool()>& should_stop) {
  allow_many_descriptors();
  Clock::time_point flushed = Clock::now();
  Clock::time_point revisited = flushed;
  Clock::duration longest{};
  for (;;) {
    bool has_bytes = false;
    for (BoardFeed& feed : boards_) has_bytes = feed.poll() || has_bytes;
    const bool was_busy = collector_.is_busy() || has_bytes;
    collector_.poll(stop, !has_bytes);
    const Clock::time_point now = Clock::now();
    if (now - flushed < kFlushInterval && was_busy) continue;
    if (should_stop()) break;
    const bool revisit = now - revisited >= kRevisitInterval;
    collector_.flush(revisit);
    for (BoardFeed& feed : boards_) feed.board().flush(revisit);
    exchange();
    if (was_busy) longest = std::max(longest, Clock::now() - flushed);
    flushed = now;
    if (!revisit) continue;
    revisited = now;
    lag_seconds_ = std::chrono::duration<double>(std::exchange(longest, {})).count();
  }
  collector_.finish(TracedProcess::Parting::kLetGo);
  for (BoardFeed& feed : boards_) feed.board().finish();
  exchange();
}

}  // namespace heddle
