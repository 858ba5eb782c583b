#pragma once

#include <filesystem>

#include "service/fleet/member.h"
#include "service/fleet/messages.h"
#include "service/mining.h"

namespace heddle {

/// Gives a miner its share of the fleet's protocols.
///
/// A protocol's corpus is stored in the bucket together with the last batch of each sender that it
/// holds, and only then are those batches purged from the stream. Whoever takes over starts from
/// there, so each batch counts once. Of two miners that both think it theirs, only one can store.
class FleetSupply final : public Supply {
 public:
  /// What cannot be read is kept in `refused`.
  FleetSupply(Member& member, Registry& registry, std::filesystem::path refused)
      : member_(member), registry_(registry), refused_(std::move(refused)) {}

  void gather(Desks& desks) override;
  void store(Registry::Protocol& protocol, const Student& student) override;

 private:
  struct Ledger : Receipts {
    std::uint64_t revision = 0;
    Pieces stored;
    Broker::Subscription consumer{nullptr, natsSubscription_Destroy};
    std::uint64_t last_read = 0;
    bool is_stale = false;
  };

  void share_out(Desks& desks);
  void take_over(Registry::Protocol& protocol, Desks& desks);
  void absorb(Registry::Protocol& protocol, Ledger& ledger, Desk& desk, const std::string& message);
  void complain(const std::string& sentence);

  Member& member_;
  Registry& registry_;
  std::filesystem::path refused_;
  std::shared_ptr<Broker> broker_;
  std::map<Registry::Protocol*, Ledger> ledgers_;
  Student::Clock::time_point shared_at_;
  std::set<std::string> complaints_;
};

}  // namespace heddle
