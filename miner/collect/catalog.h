#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/alphabet.h"
#include "core/duration.h"
#include "core/ids.h"
#include "runtime/wire.h"

namespace heddle {

enum class ProtocolId : std::uint32_t {};
enum class SiteId : std::uint32_t {};
/// An event at a call site.
enum class StepId : std::uint32_t {};
inline constexpr StepId kGapStep{0xFFFF'FFFF};

struct ProtocolInfo {
  std::string name;
  bool foreign = false;
  bool creates = false;
  CallHashes hashes;
  std::set<std::string> described;  ///< The functions of its description.
  std::set<std::string> matched;    ///< Those that some program has a call to.
};

/// What a step does to its object's life.
enum class Effect : std::uint8_t {
  kUse,
  kCreate,
  kFailedCreate,
  kDestroy,
  kRetain,
  kRelease,
  kTransfer
};

struct Step {
  SiteId site;
  ProtocolId protocol;
  Effect effect;
  bool finished;  ///< Or else the call never returned, and `event` has no outcome.
  std::string event;
  bool failed = false;
  bool orphans = false;  ///< A destroy that was called while the object had children.
  std::string values;    ///< "size=1,next=null", if the object was sampled.
};

struct CallSite {
  ProtocolId protocol;
  Location where;
  std::string caller;
  std::string name;
  Effect role;
  bool pure;
  bool brings_state;  ///< From another object, so that nothing is known of this one's.
  bool again;
  bool inherited;  ///< The object may be of any class with that base.
  bool has_parent;
  std::optional<std::vector<std::string>> labels;
  std::optional<std::vector<std::string>> outcomes;
  std::optional<std::vector<std::string>> when;
  std::vector<std::pair<std::string, std::string>> fields;  ///< Name and kind.
  bool on_change;
  bool is_global;
  std::optional<Micros> tick;  ///< Of its clock; 0 for the monotonic one.
};

/// What the programs' records mean. Programs send it, so the collector needs no description.
/// A site that several processes share has one id.
class Catalog {
 public:
  /// Reads one module's line of JSON and returns its sites in order. Throws if it is malformed.
  const std::vector<SiteId>& add_module(std::string_view line);

  StepId step(SiteId site, std::uint8_t label, std::uint8_t outcome);
  /// `plain` itself if the values do not fit its site, or too many have been seen.
  StepId with_values(StepId plain, const std::vector<std::int64_t>& values);

  /// The same event at the same site, for what only the object's past can tell.
  StepId variant(StepId plain, Effect effect, bool orphans);

  const ProtocolInfo& operator[](ProtocolId protocol) const { return protocols_[index(protocol)]; }
  const CallSite& operator[](SiteId site) const { return sites_[index(site)]; }
  const Step& operator[](StepId step) const { return steps_[index(step)]; }
  std::size_t size() const { return sites_.size() + steps_.size(); }
  bool has_orphans() const { return has_orphans_; }
  Ids<ProtocolId> protocols() const { return Ids<ProtocolId>(protocols_.size()); }

 private:
  ProtocolId add_protocol(const std::string& name);
  std::vector<SiteId> parse_module(std::string_view line);

  std::deque<ProtocolInfo> protocols_;
  std::deque<CallSite> sites_;
  std::deque<Step> steps_;
  bool has_orphans_ = false;
  absl::flat_hash_map<std::string, std::vector<SiteId>> modules_;
  absl::flat_hash_map<std::tuple<SiteId, std::uint8_t, std::uint8_t>, StepId> step_ids_;
  absl::flat_hash_map<std::tuple<StepId, Effect, bool>, StepId> variants_;
  absl::flat_hash_map<std::pair<StepId, std::vector<std::int64_t>>, StepId> sampled_ids_;
};

}  // namespace heddle
