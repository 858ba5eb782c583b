#include "core/signals.h"

#include "core/error.h"

namespace heddle {

Signals::Signals(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  // If it were ignored, the kernel would discard children's statuses.
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &set, &original_);
  file_ = Descriptor(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!file_) throw Error("cannot watch for signals: {}", system_error_text());
}

Signals::~Signals() {
  while (next()) {
  }
  pthread_sigmask(SIG_SETMASK, &original_, nullptr);
}

std::optional<signalfd_siginfo> Signals::next() const {
  signalfd_siginfo signal{};
  if (read(file_.get(), &signal, sizeof signal) != sizeof signal) return std::nullopt;
  return signal;
}

}  // namespace heddle
