#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>

#include "core/line_reader.h"
#include "traces/read_options.h"
#include "traces/trace_sink.h"

namespace heddle {

/// The columns that give times, which deadlines need.
inline constexpr std::array<std::string_view, 3> kTimeColumns{"time_us", "time_ms", "time_s"};

/// One event of one object.
struct Row {
  std::string object;
  std::string event;
  Micros time = kNoTime;

  void clear();
  void add_to_object(std::string_view cell);
  void add_to_event(std::string_view cell);
  /// `column` is one of `kTimeColumns`.
  void set_time(std::string_view column, std::string_view cell, const Location& where);
};

/// Sorts rows by object, each in the order in which they come.
class RowGrouper {
 public:
  explicit RowGrouper(const TraceSink& sink) : sink_(sink) {}

  void add(const Row& row, const Location& where);

  /// Passes on all objects.
  void end_objects(const std::string& file);

  /// The same, and throws if the file had none.
  void finish(const std::string& file);

 private:
  struct Entry {
    std::uint32_t object;
    EventId event;
    std::uint32_t line;
  };

  const TraceSink& sink_;
  absl::flat_hash_map<std::string, std::uint32_t> objects_;
  std::vector<Entry> entries_;
  std::vector<Micros> times_;  ///< For each entry, or empty.
  bool has_passed_any_ = false;
};

}  // namespace heddle
