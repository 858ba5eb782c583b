#pragma once

#include "collect/slice.h"
#include "monitor/explain.h"
#include "monitor/timekeeper.h"

namespace heddle {

/// Holds the steps of one protocol's objects to a model, a stretch at a time.
class Judge {
 public:
  Judge(const Catalog& catalog, ProtocolId protocol, Model model);

  /// The faults in `life` from `from` on; valid until the next call. `life` stops at the destroy.
  std::span<const Fault> advance(Steps life, std::size_t from, bool ends, std::uint32_t& belief);

  /// Adds the missed deadlines to the faults of the last `advance`.
  std::span<const Fault> keep_time(Times times, std::size_t from, Timekeeper::Running& running);
  bool has_deadlines() const { return !monitor_.model().deadlines.empty(); }

  const std::vector<std::string>& changed_calls() const { return monitor_.changed_calls(); }

  Finding explain(Steps life, const Fault& fault);
  Finding explain_orphans(Steps life, std::size_t position);
  Finding explain_use_after_destroy(Steps steps, std::size_t destroyed_at);

 private:
  struct Translation {
    EventId event = kGap;
    bool finished = true;
  };

  /// Into `events_` and `unfinished_`.
  void translate(Steps steps);
  OriginOf origins(Steps steps) const;

  const Catalog* catalog_;
  Monitor monitor_;
  Timekeeper timekeeper_;
  std::vector<Translation> translations_;
  Trace events_;
  std::vector<std::size_t> unfinished_;
  std::vector<Fault> faults_;
};

/// The first destroy from `from` on that left children behind.
std::optional<std::size_t> find_orphans(Steps life, std::size_t from, const Catalog& catalog);

/// The protocol that `model` describes: the one of its name, or else the one that shares most
/// calls with it.
std::optional<ProtocolId> protocol_of(const Model& model, const Catalog& catalog);

}  // namespace heddle
