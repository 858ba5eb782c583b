#include "core/alphabet.h"

#include <algorithm>

#include "core/text.h"

namespace heddle {

EventId Alphabet::intern(std::string_view name, const Location& where) {
  if (const auto known = find(name)) return *known;
  check_event_name(name, where);
  if (size() == kMaxEvents) {
    throw Error(where,
                "more than {} distinct events; do their names hold ids or values, as in '{}'?",
                kMaxEvents, name);
  }
  const auto event = static_cast<EventId>(size());
  names_.emplace_back(name);
  ids_.emplace(names_.back(), event);
  return event;
}

std::optional<EventId> Alphabet::find(std::string_view name) const {
  const auto found = ids_.find(to_absl(name));
  if (found == ids_.end()) return std::nullopt;
  return found->second;
}

const std::string& Alphabet::name(EventId event) const {
  static const std::string gap(kGapName);
  return event == kGap ? gap : names_[index(event)];
}

std::vector<std::string> Alphabet::names(TraceView events) const {
  std::vector<std::string> result;
  result.reserve(events.size());
  for (const EventId event : events) result.push_back(name(event));
  return result;
}

Alphabet Alphabet::sorted() const {
  std::vector<std::string> in_order = names_;
  std::sort(in_order.begin(), in_order.end());
  Alphabet result;
  for (const std::string& name : in_order) result.intern(name);
  return result;
}

std::vector<EventId> Alphabet::adopt(const Alphabet& other) {
  std::vector<EventId> mapping;
  mapping.reserve(other.size());
  for (const std::string& name : other.names_) mapping.push_back(intern(name));
  return mapping;
}

void check_event_name(std::string_view name, const Location& where) {
  if (name.empty()) throw Error(where, "an event's name is empty");
  if (name.size() > Alphabet::kMaxNameBytes) {
    throw Error(where, "an event's name is longer than {} bytes", Alphabet::kMaxNameBytes);
  }
  require_utf8(name, where);
  if (std::any_of(name.begin(), name.end(), is_blank)) {
    throw Error(where, "the event name '{}' holds a blank", name);
  }
  if (name.find("\u00A0") != std::string_view::npos)
    throw Error(where, "'{}' holds a no-break space; use plain ones", name);
  if (const std::size_t code = name.find_first_not_of("0123456789;", 1);
      name[0] == '[' && code > 1 && name.substr(std::min(code, name.size())).starts_with('m')) {
    throw Error(where, "'{}' begins with a terminal's colour code; save the text without colours",
                name);
  }
  if (name == kGapName || name == kStartName || name == kEndName || name.front() == '#') {
    throw Error(where, "'{}' cannot name an event", name);
  }
}

std::string_view call_of(std::string_view event) {
  const std::size_t colon = event.rfind(':');
  const bool has_outcome = colon != std::string_view::npos && colon > 0 &&
                           event[colon - 1] != ':' &&
                           event.find(')', colon) == std::string_view::npos;
  return has_outcome ? event.substr(0, colon) : event;
}

std::string_view function_of(std::string_view event) {
  const std::string_view call = call_of(event);
  return call.ends_with(')') && !call.ends_with("()") ? call.substr(0, call.rfind('(')) : call;
}

bool stands_for(std::string_view name, std::string_view event) {
  return name == event || name == call_of(event) || name == function_of(event);
}

Trace translate(TraceView trace, std::span<const EventId> mapping) {
  Trace result(trace.size());
  std::transform(trace.begin(), trace.end(), result.begin(),
                 [&](EventId event) { return event == kGap ? kGap : mapping[index(event)]; });
  return result;
}

}  // namespace heddle
