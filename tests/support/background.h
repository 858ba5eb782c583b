#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "core/descriptor.h"
#include "support/scratch.h"

namespace heddle::testing {

/// A command that runs in a scratch folder until it is stopped, or this object ends.
class Background {
 public:
  Background(const Scratch& scratch, const std::string& command);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  void write_line(const std::string& line) const;
  std::string read_line() const;
  std::string ask(const std::string& line) const { return write_line(line), read_line(); }

  pid_t pid() const { return pid_; }
  /// Ends its input, sends the signal unless that is 0, and returns its status.
  int stop(int signal);

 private:
  Descriptor socket_;
  pid_t pid_;
};

/// Whether the condition came true within a time that only a hang exceeds.
bool eventually(const std::function<bool()>& condition);

}  // namespace heddle::testing
