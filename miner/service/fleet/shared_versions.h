#pragma once

#include "service/fleet/broker.h"
#include "service/registry.h"

namespace heddle {

/// Keeps each protocol's versions the same as the bucket's. There `head.TOPIC` lists them, with the
/// promotions, and `model.TOPIC.HASH` holds each.
class SharedVersions {
 public:
  explicit SharedVersions(Uplink& uplink) : uplink_(uplink) {}

  void pull(Registry::Protocol& protocol);

  /// Runs `work` on the fleet's latest versions, and shares the result or undoes it.
  void change(Registry::Protocol& protocol, const std::function<void()>& work);

 private:
  /// Returns the head's revision.
  std::uint64_t pull(Broker& broker, Registry::Protocol& protocol);

  Uplink& uplink_;
  std::mutex mutex_;
  std::map<Registry::Protocol*, std::string> heads_;  ///< As last taken over.
};

}  // namespace heddle
