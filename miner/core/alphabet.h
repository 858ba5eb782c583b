#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/ids.h"

namespace heddle {

/// The names of a protocol's events. Ids are dense and never change.
class Alphabet {
 public:
  static constexpr std::size_t kMaxEvents = 4096;
  static constexpr std::size_t kMaxNameBytes = 1024;

  /// The id of `name`, which is added if it is new. `where` is blamed for a bad name.
  EventId intern(std::string_view name, const Location& where = {});
  std::optional<EventId> find(std::string_view name) const;

  /// The gap is spelt "...".
  const std::string& name(EventId event) const;
  std::vector<std::string> names(TraceView events) const;
  const std::vector<std::string>& names() const { return names_; }
  std::size_t size() const { return names_.size(); }
  Ids<EventId> events() const { return Ids<EventId>(size()); }

  /// The same names in byte order.
  Alphabet sorted() const;

  /// For each event of `other`, its id here. Missing ones are added.
  std::vector<EventId> adopt(const Alphabet& other);

 private:
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, EventId> ids_;
};

/// For each call, a hash of its description.
using CallHashes = std::map<std::string, std::string, std::less<>>;

inline constexpr std::string_view kGapName = "...";
inline constexpr std::string_view kStartName = "<START>";
inline constexpr std::string_view kEndName = "<END>";

/// Throws unless `name` can stand as an event in every file format.
void check_event_name(std::string_view name, const Location& where);

/// An event's name without its outcome: "deflate(FINISH)" for "deflate(FINISH):OK".
std::string_view call_of(std::string_view event);

/// An event's name without its label and outcome: "deflate" for "deflate(FINISH):OK".
std::string_view function_of(std::string_view event);

/// Whether `name` is the event, its call or its function.
bool stands_for(std::string_view name, std::string_view event);

/// `trace` with each event replaced by its entry in `mapping`. Gaps stay.
Trace translate(TraceView trace, std::span<const EventId> mapping);

}  // namespace heddle
