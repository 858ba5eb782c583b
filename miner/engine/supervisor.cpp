#include "engine/supervisor.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "core/child_process.h"
#include "core/signals.h"

namespace heddle {
namespace {

using Clock = std::chrono::steady_clock;

/// How long an untraced process that outlives the command is given to start a traced one. It may
/// be a build server that never ends.
constexpr std::chrono::seconds kGrace{2};

/// While a recording grows, page faults would otherwise make the program wait.
void grow_heap_by_huge_pages() {
  constexpr int kReserved = 256 << 20;
  constexpr int kUsualPad = 128 << 10;
  constexpr std::size_t kPage = 4096;
  char* const before = static_cast<char*>(sbrk(0));
  mallopt(M_TRIM_THRESHOLD, 2 * kReserved);
  mallopt(M_TOP_PAD, kReserved);
  std::vector<std::vector<char>> blocks;
  while (sbrk(0) == before && blocks.size() < 16) blocks.emplace_back(kUsualPad / 2);
  mallopt(M_TOP_PAD, kUsualPad);
  char* const first = before - reinterpret_cast<std::uintptr_t>(before) % kPage;
  madvise(first, static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - first), MADV_HUGEPAGE);
}

/// Returns whether any child is left.
bool reap_children(pid_t command, std::optional<int>& command_status) {
  for (int status = 0;;) {
    const pid_t child = waitpid(-1, &status, WNOHANG);
    if (child <= 0) return child == 0;
    if (child == command) command_status = shell_status(status);
  }
}

}  // namespace

RunResult supervise(const std::vector<std::string>& command, const std::shared_ptr<SliceSink>& sink,
                    const std::function<void(std::string_view)>& tell) {
  const Signals signals{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  std::size_t processes = 0;
  Listener listener;
  Collector collector(listener, [&](const std::string& /*service*/) {
    ++processes;
    return sink;
  });
  // Orphans become our children, so we know when the last descendant has ended.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = spawn({.command = command,
                             .environment = listener.environment(),
                             .signal_mask = &signals.original_mask()});
  allow_many_descriptors();
  grow_heap_by_huge_pages();

  std::optional<int> status;
  bool has_children = true;
  bool interrupted = false;
  bool told = false;
  Clock::time_point command_ran = Clock::now();
  Clock::time_point anything_ran = command_ran;
  while (!interrupted) {
    collector.poll(signals.descriptor());
    while (const auto signal = signals.next()) {
      const auto number = static_cast<int>(signal->ssi_signo);
      if (number == SIGCHLD) {
        has_children = reap_children(child, status);
      } else if (status) {
        interrupted = true;
      } else if (signal->ssi_code != SI_KERNEL) {  // The terminal has signalled the command too.
        kill(child, number);
      }
    }
    const Clock::time_point now = Clock::now();
    if (!status) command_ran = now;
    if (!status || collector.is_busy()) {
      anything_ran = now;
    } else if (!has_children || now - anything_ran > kGrace) {
      break;
    }
    if (anything_ran - command_ran > kGrace && !std::exchange(told, true)) {
      tell("the command has ended; waiting for the traced processes that it left (Ctrl-C stops)");
    }
  }
  collector.finish(TracedProcess::Parting::kCutShort);
  return {status.value_or(0), processes, has_children && !interrupted};
}

}  // namespace heddle
