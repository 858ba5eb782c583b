#include "engine/supervisor.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "core/child_process.h"

namespace heddle {
namespace {

using Clock = std::chrono::steady_clock;

/// How long an untraced process that outlives the command is given to start a traced one. It may
/// be a build server that never ends.
constexpr std::chrono::seconds kGrace{2};

/// Turns the signals that matter here into reads, for as long as it lives.
class Signals {
 public:
  Signals() {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
      sigaddset(&set, signal);
    }
    // If it were ignored, the kernel would discard the command's status.
    std::signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &set, &original_);
    file_ = Descriptor(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!file_) throw Error("cannot watch for signals: {}", system_error_text());
  }
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals() {
    while (next()) {
    }
    pthread_sigmask(SIG_SETMASK, &original_, nullptr);
  }

  std::optional<signalfd_siginfo> next() const {
    signalfd_siginfo signal{};
    if (read(file_.get(), &signal, sizeof signal) != sizeof signal) return std::nullopt;
    return signal;
  }

  int descriptor() const { return file_.get(); }
  const sigset_t& original_mask() const { return original_; }

 private:
  sigset_t original_{};
  Descriptor file_;
};

/// Each traced process costs two descriptors.
void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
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

RunResult supervise(const std::vector<std::string>& command, Collector& collector,
                    const std::function<void(std::string_view)>& tell) {
  const Signals signals;
  // Orphans become our children, so we know when the last descendant has ended.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = spawn({.command = command,
                             .environment = collector.environment(),
                             .signal_mask = &signals.original_mask()});
  allow_many_descriptors();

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
  return {status.value_or(0), collector.finish(), has_children && !interrupted};
}

}  // namespace heddle
