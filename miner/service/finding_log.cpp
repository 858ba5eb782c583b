#include "service/finding_log.h"

#include <fcntl.h>

#include <algorithm>

#include "core/output_file.h"
#include "report/findings.h"

namespace heddle {
namespace {

using namespace std::chrono_literals;

/// The count, padded to its greatest width, and the line's end.
constexpr std::size_t kTailBytes = 22;

std::string tail_of(const Finding& finding) {
  return fmt::format("{:<{}}}}\n", finding.count, kTailBytes - 2);
}

std::string line_of(std::int64_t id, const Finding& finding) {
  const std::string line = to_json_line(finding, id);
  return line.substr(0, line.rfind(':') + 1) + tail_of(finding);
}

}  // namespace

FindingLog::FindingLog(Database& database, std::filesystem::path file, Tell tell, bool takes_totals)
    : database_(database),
      path_(std::move(file)),
      tell_(std::move(tell)),
      takes_totals_(takes_totals) {
  for (const Database::Row& row : database.run("SELECT id, seen_at, finding FROM findings")) {
    const Entry& entry = entries_[std::stoll(row[0])] = {parse_finding(row[2], {database.path()}),
                                                         std::stoll(row[1])};
    ids_[entry.finding.key()] = std::stoll(row[0]);
  }
  writer_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void FindingLog::merge(Finding& into, const Finding& more) const {
  into.count = takes_totals_ || into.kind == FindingKind::kDeviant
                   ? std::max(into.count, more.count)
                   : into.count + more.count;
}

void FindingLog::add(Finding finding) {
  const std::scoped_lock lock(pending_mutex_);
  const std::string key = finding.key();
  if (const auto known = pending_.find(key); known != pending_.end())
    return merge(known->second, finding);
  if (pending_.size() >= kMostFindings) return void(++expired_);
  pending_.emplace(key, std::move(finding));
  wake_.notify_one();
}

void FindingLog::work(const std::stop_token& stop) {
  for (bool is_last = false; !is_last;) {
    is_last = stop.stop_requested();
    Pending pending;
    std::unique_lock lock(pending_mutex_);
    pending.swap(pending_);
    lock.unlock();
    std::string failure;
    try {
      store(pending);
      pending.clear();
      expire();
      if (!file_) rewrite_file();
    } catch (const Error& error) {
      failure = error.diagnostic();
      if (failure_.empty()) tell_(failure + "; findings wait in memory until they can be stored");
    }
    for (auto& [key, finding] : pending) add(std::move(finding));
    {
      const std::scoped_lock shown(mutex_);
      failure_ = failure;
    }
    // Counts that only rise can wait a little.
    const auto is_new = [&](const auto& entry) { return !ids_.contains(entry.first); };
    lock.lock();
    wake_.wait_for(lock, stop, 250ms,
                   [&] { return failure.empty() && std::ranges::any_of(pending_, is_new); });
  }
}

void FindingLog::store(const Pending& pending) {
  if (pending.empty()) return;
  const std::int64_t now = std::time(nullptr);
  std::map<std::int64_t, Finding> stored;
  database_.transact(false, [&] {
    for (const auto& [key, more] : pending) {
      if (const auto id = ids_.find(key); id != ids_.end()) {
        Finding& finding = stored[id->second] = entries_.at(id->second).finding;
        merge(finding, more);
        database_.run("UPDATE findings SET seen_at = ?, finding = ? WHERE id = ?",
                      {now, to_json_line(finding), id->second});
      } else {
        stored[std::stoll(
            database_.run("INSERT INTO findings (seen_at, finding) VALUES (?, ?) RETURNING id",
                          {now, to_json_line(more)})[0][0])] = more;
      }
    }
  });
  for (auto& [id, finding] : stored) {
    if (ids_.emplace(finding.key(), id).second)
      tell_(fmt::format("{}: finding {}\n{}", finding.service, id,
                        to_diagnostic(finding, finding.kind <= FindingKind::kLeak)));
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[id];
    entry = {std::move(finding), now, entry.line_end};
    write_line(id, entry);
  }
}

void FindingLog::write_line(std::int64_t id, Entry& entry) {
  if (!file_) return;
  const bool is_new = entry.line_end == 0;
  const std::string text = is_new ? line_of(id, entry.finding) : tail_of(entry.finding);
  const off_t length = lseek(file_.get(), 0, SEEK_END);
  if (is_new) entry.line_end = length + std::ssize(text);
  // Someone may have emptied the file, as logrotate does.
  if ((is_new || entry.line_end <= length) &&
      pwrite(file_.get(), text.data(), text.size(), entry.line_end - std::ssize(text)) ==
          std::ssize(text))
    return;
  std::ignore = ftruncate(file_.get(), length);
  file_ = Descriptor();
}

void FindingLog::rewrite_file() {
  OutputFile file(path_);
  off_t length = 0;
  for (auto& [id, entry] : entries_) {
    const std::string line = line_of(id, entry.finding);
    file.write(line);
    entry.line_end = length += std::ssize(line);
  }
  file.commit();
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
}

void FindingLog::expire() {
  if (entries_.size() <= kMostFindings) return;
  std::vector<std::tuple<bool, std::int64_t, std::int64_t>> order;
  order.reserve(entries_.size());
  for (const auto& [id, entry] : entries_)
    order.emplace_back(entry.finding.kind <= FindingKind::kLeak, entry.seen_at, id);
  std::ranges::sort(order);
  order.resize(order.size() - kMostFindings * 9 / 10);
  database_.transact(false, [&] {
    for (const auto& [fails, seen_at, id] : order)
      database_.run("DELETE FROM findings WHERE id = ?", {id});
  });
  const std::scoped_lock lock(mutex_);
  for (const auto& [fails, seen_at, id] : order)
    ids_.erase(entries_.extract(id).mapped().finding.key());
  expired_ += order.size();
  file_ = Descriptor();
}

std::map<std::int64_t, Finding> FindingLog::all() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::int64_t, Finding> findings;
  for (const auto& [id, entry] : entries_) findings.emplace(id, entry.finding);
  return findings;
}

std::optional<Finding> FindingLog::find(std::int64_t id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found != entries_.end() ? std::optional(found->second.finding) : std::nullopt;
}

FindingLog::Totals FindingLog::totals() const {
  Totals totals{.expired = expired_};
  {
    const std::scoped_lock lock(pending_mutex_);
    totals.waiting = pending_.size();
  }
  const std::scoped_lock lock(mutex_);
  totals.failure = failure_;
  for (const auto& [id, entry] : entries_) {
    auto& [distinct, occurrences] =
        totals.kept[{entry.finding.service, entry.finding.protocol, entry.finding.kind}];
    ++distinct;
    occurrences += entry.finding.count;
  }
  return totals;
}

}  // namespace heddle
