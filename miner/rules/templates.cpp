#include "rules/templates.h"

namespace heddle {

Rule instantiate(Template kind, EventId a, EventId b, std::size_t event_count) {
  const EventSet all = all_events(event_count);
  const EventSet all_but_b = all_events_but({b}, event_count);
  switch (kind) {
    case Template::kAlwaysFollowed:
      return {.after = {a}, .bars_end = true, .until = {b}};
    case Template::kNeverFollowed:
      return {.after = {a}, .barred = {b}};
    case Template::kAlwaysPreceded:
      return {.from_start = true, .barred = {a}, .until = {b}};
    case Template::kAlwaysImmediatelyFollowed:
      return {.after = {a}, .barred = all_but_b, .bars_end = true, .until = all};
    case Template::kNeverImmediatelyFollowed:
      return {.after = {a}, .barred = {b}, .until = all};
    case Template::kAlwaysImmediatelyPreceded:
      break;
  }
  return {.from_start = true, .after = all_but_b, .barred = {a}, .until = all};
}

}  // namespace heddle
