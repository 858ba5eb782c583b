#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/descriptor.h"
#include "runtime/wire.h"

namespace heddle {

struct Greeting {
  pid_t pid;
  wire::Hello hello;
  Descriptor file;
};

/// The socket at which traced programs hand over their shared memory.
class Listener {
 public:
  /// For one command and its descendants, which `environment` admits.
  Listener();
  /// At a path that only its owner can use, and the members of `group` if one is named.
  Listener(const std::string& path, const std::string& group);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  /// "NAME=value" for each variable that makes a program attach here, and lose nothing.
  std::vector<std::string> environment() const;

  /// What has arrived; it does not wait.
  std::vector<Greeting> take_greetings();
  bool awaits_greetings() const { return !silent_.empty(); }
  /// One of these is readable when there is more.
  std::vector<int> descriptors() const;

 private:
  bool read_hello(const Descriptor& connection, std::vector<Greeting>& greetings) const;

  std::string name_;
  wire::Secret secret_{};
  Descriptor socket_;
  std::vector<Descriptor> silent_;
};

}  // namespace heddle
