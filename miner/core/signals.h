#pragma once

#include <sys/signalfd.h>

#include <csignal>
#include <initializer_list>
#include <optional>

#include "core/descriptor.h"

namespace heddle {

/// Turns signals into reads, for as long as it lives. Threads that start later have them blocked.
class Signals {
 public:
  Signals(std::initializer_list<int> signals);
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  std::optional<signalfd_siginfo> next() const;
  int descriptor() const { return file_.get(); }
  const sigset_t& original_mask() const { return original_; }

 private:
  sigset_t original_{};
  Descriptor file_;
};

}  // namespace heddle
