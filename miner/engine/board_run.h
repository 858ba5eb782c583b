#pragma once

#include "collect/serial_line.h"
#include "engine/supervisor.h"

namespace heddle {

/// Collects from a board until its line ends, the command does, or a signal comes. With no path,
/// the line is the command's standard output.
RunResult listen_to_board(const LineOptions& options, const std::vector<std::string>& command,
                          const std::shared_ptr<SliceSink>& sink,
                          const std::function<void(std::string_view)>& tell);

}  // namespace heddle
