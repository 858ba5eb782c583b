#pragma once

#include <thread>

#include "service/fleet/outbox.h"
#include "service/fleet/shared_versions.h"

namespace heddle {

/// A daemon's part in a fleet. One thread spools a host's batches in its state, whatever the broker
/// does. Another sends them, follows the shared versions, and keeps a miner's lease.
class Member {
 public:
  struct Counters {
    std::atomic<bool> is_connected;
    std::atomic<std::uint64_t> spooled;
    std::atomic<std::uint64_t> sent;
    std::atomic<std::uint64_t> sent_bytes;
    std::atomic<std::uint64_t> dropped;
    std::atomic<std::uint64_t> refused;
  };

  Member(const FleetOptions& options, Database& database, Registry& registry);

  Uplink& uplink() { return uplink_; }
  SharedVersions& versions() { return versions_; }
  const std::string& name() const { return name_; }
  /// Empty while all is well.
  std::string trouble() const;

  Counters counters;

 private:
  struct Followed {
    Broker::Subscription changes;
    Outbox::Clock::time_point pulled_at;
  };

  void spool(bool is_last);
  void store(const std::string& topic, Batch batch);
  void talk(const std::stop_token& stop);
  void send(Broker& broker);
  void follow(Broker& broker);
  void note(const std::string& trouble);

  const std::string name_ = random_name();
  const bool is_miner_;
  const std::int64_t spool_bytes_;
  Uplink uplink_;
  SharedVersions versions_{uplink_};
  Database& database_;
  Registry& registry_;

  std::map<Registry::Protocol*, Outbox> outboxes_;
  std::uint64_t batches_ = 0;
  std::map<Registry::Protocol*, Followed> followed_;
  Outbox::Clock::time_point renewed_at_;

  mutable std::mutex mutex_;
  FindingList findings_;
  std::string trouble_;

  // The spooler ends first, so that its last batches are sent.
  std::jthread talker_;
  std::jthread spooler_;
};

}  // namespace heddle
