#include "collect/collector.h"

#include <absl/strings/ascii.h>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstring>

namespace heddle {
namespace {

using namespace std::chrono_literals;
using Parting = TracedProcess::Parting;

/// Reading a ring while its writer is a few records ahead slows the writer severalfold, so the
/// collector sleeps unless it found a batch this large.
constexpr std::size_t kWorthwhileBatch = 8192;
constexpr auto kShortestPause = 20us;
constexpr auto kLongestPause = 2000us;
constexpr auto kPauseAlone = 50ms;
constexpr unsigned kStallsToMove = 8;

/// Moves this thread to another of its processors, if it has one.
void change_processor() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/// The program may send any bytes.
std::string service_of(const wire::Hello& hello) {
  std::string name(hello.service.data(), strnlen(hello.service.data(), hello.service.size()));
  std::ranges::replace_if(
      name, [](unsigned char c) { return !absl::ascii_isgraph(c) || c == '/'; }, '_');
  return name.empty() ? "unnamed" : name;
}

}  // namespace

void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void Collector::poll(int wake_on, bool may_sleep) {
  std::size_t taken = 0;
  attached_.remove_if([&](const Attached& attached) {
    taken += attached.process->drain();
    if (!attached.process->should_start_over()) return false;
    attached.process->finish(Parting::kLetGo);
    return true;
  });
  // The kernel may keep a writer and its reader on one processor while another idles. The writer
  // then adds nothing for as long as it is read.
  if (taken >= kWorthwhileBatch / 4 && attached_.size() == 1) {
    stalls_ = attached_.front().process->has_written_since() ? 0 : stalls_ + 1;
    if (stalls_ % kStallsToMove == kStallsToMove - 1) change_processor();
  }
  pause_ = std::clamp(taken < kWorthwhileBatch / 4 ? 2 * pause_ : pause_ / 8, kShortestPause,
                      kLongestPause);
  wait(wake_on, taken >= kWorthwhileBatch || !may_sleep ? 0us
                : attached_.empty()                     ? kPauseAlone
                                                        : pause_);
}

bool Collector::wait(int wake_on, std::chrono::nanoseconds pause) {
  std::vector<pollfd> watched;
  for (const Attached& attached : attached_)
    watched.push_back({attached.exit_signal.get(), POLLIN});
  for (const int descriptor : listener_.descriptors()) watched.push_back({descriptor, POLLIN});
  watched.push_back({wake_on, POLLIN});
  const timespec timeout{0, pause.count()};
  if (ppoll(watched.data(), watched.size(), &timeout, nullptr) <= 0) return false;
  auto event = watched.begin();
  attached_.remove_if([&](const Attached& attached) {
    if ((event++)->revents == 0) return false;
    attached.process->finish(Parting::kHasEnded);
    return true;
  });
  std::vector<Greeting> greetings = listener_.take_greetings();
  for (Greeting& greeting : greetings) attach(std::move(greeting));
  return !greetings.empty();
}

void Collector::flush(bool revisit) {
  for (const Attached& attached : attached_) attached.process->flush(revisit);
}

void Collector::attach(Greeting greeting) {
  const pid_t pid = greeting.pid;
  const wire::Hello& hello = greeting.hello;
  // A second hello from one process means that `exec` has ended the first program.
  attached_.remove_if([&](const Attached& attached) {
    if (attached.process->pid() == pid) attached.process->finish(Parting::kHasEnded);
    return attached.process->pid() == pid;
  });
  const std::shared_ptr<SliceSink> sink = sink_for_(service_of(hello));
  try {
    if (hello.version != wire::kVersion) throw Error("another version of Heddle built it");
    sink->count_lost(hello.missed);
    if (hello.error != 0)
      throw Error("it could not make its shared memory: {}",
                  std::generic_category().message(hello.error));
    if (attached_.size() >= Presence::kMostWatched && hello.secret[0] == '\0')
      throw Error("{} processes are attached already", attached_.size());
    auto process =
        std::make_unique<TracedProcess>(pid, std::move(greeting.file), hello.is_late != 0, sink);
    if (!process->accept()) return;
    Descriptor exit_signal(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
    if (exit_signal) {
      attached_.push_back({std::move(exit_signal), std::move(process)});
    } else {
      process->finish(errno == ESRCH || (errno == EINVAL && pid > 0) ? Parting::kHasEnded
                                                                     : Parting::kCutShort);
    }
  } catch (const Error& error) {
    sink->note_trouble(fmt::format("process {} was not traced: {}", pid, error.what()));
  }
}

void Collector::settle() {
  // Enough for a full queue, and no more if programs keep coming.
  for (int rounds = 32; rounds > 0 && wait(-1, 0us);) --rounds;
}

void Collector::finish(Parting parting) {
  settle();
  for (const Attached& attached : attached_) attached.process->finish(parting);
  attached_.clear();
}

}  // namespace heddle
