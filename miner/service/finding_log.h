#pragma once

#include <condition_variable>
#include <filesystem>
#include <map>
#include <thread>

#include "core/descriptor.h"
#include "monitor/finding.h"
#include "service/database.h"

namespace heddle {

/// The daemon's findings. One is stored before it is shown anywhere, so none that was reported can
/// be lost. The file is a copy: new lines are appended, and counts change in place.
class FindingLog {
 public:
  /// Past this many, the least recently seen go.
  static constexpr std::size_t kMostFindings = 10'000;
  using Tell = std::function<void(const std::string&)>;

  /// With `takes_totals`, as on a fleet's miner, every count replaces the one before.
  FindingLog(Database& database, std::filesystem::path file, Tell tell, bool takes_totals = false);

  /// Quick, for any thread. A deviant's count replaces the one before; others add up.
  void add(Finding finding);

  /// By id.
  std::map<std::int64_t, Finding> all() const;
  std::optional<Finding> find(std::int64_t id) const;
  struct Totals {
    /// Distinct findings and their occurrences, by service, protocol and kind.
    std::map<std::tuple<std::string, std::string, FindingKind>,
             std::pair<std::uint64_t, std::uint64_t>>
        kept;
    std::uint64_t waiting;  ///< To be stored.
    std::uint64_t expired;
    std::string failure;  ///< Of the last write, if it failed.
  };
  Totals totals() const;

 private:
  struct Entry {
    Finding finding;
    std::int64_t seen_at;
    off_t line_end = 0;
  };
  using Pending = std::map<std::string, Finding>;

  void merge(Finding& into, const Finding& more) const;
  void work(const std::stop_token& stop);
  void store(const Pending& pending);
  void expire();
  void write_line(std::int64_t id, Entry& entry);
  void rewrite_file();

  Database& database_;
  std::filesystem::path path_;
  Tell tell_;
  bool takes_totals_;
  Descriptor file_;  ///< Closed while it needs rewriting.

  mutable std::mutex pending_mutex_;
  std::condition_variable_any wake_;
  Pending pending_;

  /// Only the writer changes these, so it reads them without the lock.
  mutable std::mutex mutex_;
  std::map<std::int64_t, Entry> entries_;
  std::map<std::string, std::int64_t> ids_;
  std::string failure_;
  std::atomic<std::uint64_t> expired_;
  std::jthread writer_;
};

}  // namespace heddle
