#pragma once

#include "service/mining.h"

namespace heddle {

/// The programs of this machine, and the daemon's own state.
class LocalSupply final : public Supply {
 public:
  LocalSupply(Database& database, Registry& registry);

  void gather(Desks& desks) override;
  void store(Registry::Protocol& protocol, const Student& student) override;

 private:
  Database& database_;
  Registry& registry_;
  Desks stored_;
};

}  // namespace heddle
