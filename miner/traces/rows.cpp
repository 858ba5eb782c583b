#include "traces/rows.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.h"

namespace heddle {

void Row::clear() {
  object.clear();
  event.clear();
  time = kNoTime;
}

void Row::add_to_object(std::string_view cell) {
  if (!object.empty()) object += '\t';
  object += trim(cell);
}

void Row::add_to_event(std::string_view cell) {
  if (trim(cell).empty()) return;
  if (!event.empty()) event += ':';
  for (const char c : trim(cell)) {
    if (!is_blank(c) || !event.ends_with('_')) event += is_blank(c) ? '_' : c;
  }
}

void Row::set_time(std::string_view column, std::string_view cell, const Location& where) {
  if (trim(cell).empty()) return;
  const auto parsed =
      parse_duration(std::string(trim(cell)).append(column.substr(column.find('_') + 1)));
  if (!parsed) throw Error(where, "'{}' in {} is not a number such as 12 or 12.5", cell, column);
  time = *parsed;
}

void RowGrouper::add(const Row& row, const Location& where) {
  if (row.event.empty()) throw Error(where, "this row has no event");
  if (where.line > UINT32_MAX) throw Error(where, "the file has too many lines");
  const auto object =
      objects_.try_emplace(row.object, static_cast<std::uint32_t>(objects_.size())).first->second;
  entries_.push_back({object,
                      row.event == kGapName ? kGap : sink_.alphabet.intern(row.event, where),
                      static_cast<std::uint32_t>(where.line)});
  if (row.time == kNoTime) return;
  times_.resize(entries_.size(), kNoTime);
  times_.back() = row.time;
}

void RowGrouper::end_objects(const std::string& file) {
  std::vector<std::uint32_t> ends(objects_.size() + 1);
  for (const Entry& entry : entries_) ++ends[entry.object + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Trace events(entries_.size());
  std::vector<std::uint32_t> lines(entries_.size());
  std::vector<Micros> times(times_.empty() ? 0 : entries_.size(), kNoTime);
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const std::uint32_t place = ends[entries_[i].object]++;
    events[place] = entries_[i].event;
    lines[place] = entries_[i].line;
    if (i < times_.size()) times[place] = times_[i];
  }
  ends.pop_back();
  objects_ = {};
  entries_ = {};
  times_ = {};

  Location where{file};
  for (std::size_t begin = 0; const std::size_t end : ends) {
    const auto own = [&](const auto& all) {
      return all.empty() ? std::span(all) : std::span(all).subspan(begin, end - begin);
    };
    Micros latest = kNoTime;
    for (std::size_t i = begin; i < std::min(end, times.size()); ++i) {
      if (times[i] != kNoTime && std::exchange(latest, times[i]) > times[i])
        throw Error(Location{file, lines[i]},
                    "this object's time goes back; sort the rows by time");
    }
    where.line = lines[begin];
    if (std::ranges::any_of(own(events), [](EventId event) { return event != kGap; })) {
      sink_.take({own(events), {}, where, own(times), own(lines)});
      has_passed_any_ = true;
    }
    begin = end;
  }
}

void RowGrouper::finish(const std::string& file) {
  end_objects(file);
  if (!has_passed_any_) throw Error(Location{file}, "no traces: the file is empty of events");
}

}  // namespace heddle
