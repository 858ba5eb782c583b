#pragma once

#include <functional>

#include "collect/serial_line.h"
#include "learn/options.h"
#include "service/fleet/broker.h"

namespace heddle {

struct DaemonOptions {
  std::string state;
  std::string socket;  ///< In the state's folder by default.
  std::string group;   ///< That may use the socket, too.
  std::string http;    ///< None if empty.
  std::vector<std::string> allowed_hosts;
  std::vector<LineOptions> boards;
  FleetOptions fleet;
  MiningOptions mining;
};

/// Serves until SIGTERM or SIGINT. `tell` may be called from any thread.
void serve(const DaemonOptions& options, std::vector<Model> checked,
           const std::function<void(const std::string&)>& tell);

}  // namespace heddle
