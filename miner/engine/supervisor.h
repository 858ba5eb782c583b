#pragma once

#include <functional>

#include "collect/collector.h"

namespace heddle {

struct RunResult {
  int status = 0;                       ///< The command's, as a shell reports it.
  std::size_t processes = 0;            ///< That were instrumented.
  bool left_processes_running = false;  ///< Untraced ones, which could yet start traced ones.
};

/// Runs a command with the caller's standard streams, and collects from it and its descendants
/// until the command and every traced process have ended. A signal sent to this process is passed
/// on to the command; after the command's end, it ends the wait.
RunResult supervise(const std::vector<std::string>& command, const std::shared_ptr<SliceSink>& sink,
                    const std::function<void(std::string_view)>& tell);

}  // namespace heddle
