#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>
#include <vector>

namespace heddle {

struct SpawnOptions {
  std::vector<std::string> command;      ///< Searched for in PATH; no shell reads it.
  std::vector<std::string> environment;  ///< "NAME=value", on top of this process's.
  int input = -1;                        ///< Or else standard input is inherited.
  int output = -1;
  const sigset_t* signal_mask = nullptr;
};

pid_t spawn(const SpawnOptions& options);

/// As a shell reports it: the exit code, or 128 plus the signal.
int shell_status(int wait_status);

/// Returns the child's `shell_status`.
int wait_for(pid_t child);

}  // namespace heddle
