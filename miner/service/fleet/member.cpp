#include "service/fleet/member.h"

#include <bit>

#include "core/text.h"

namespace heddle {
namespace {

using namespace std::chrono_literals;
using Clock = Outbox::Clock;

constexpr auto kPause = 50ms;
constexpr auto kRetryInterval = 500ms;

/// In case word of a change was missed.
constexpr auto kPullInterval = 60s;

}  // namespace

Member::Member(const FleetOptions& options, Database& database, Registry& registry)
    : is_miner_(options.role == "miner"),
      spool_bytes_(options.spool_bytes),
      uplink_(options),
      database_(database),
      registry_(registry) {
  if (database.run("SELECT 1 FROM sqlite_schema WHERE name = 'spool'").empty() &&
      !database.run("SELECT 1 FROM models").empty())
    throw Error(Location{database.path()},
                "the fleet's models would replace those in this state; give a new --state, and "
                "--check for what it enforced");
  database.run(
      "CREATE TABLE IF NOT EXISTS spool (place INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT, id "
      "TEXT, batch BLOB)");
  counters.spooled = std::stoull(database.run("SELECT count(*) FROM spool")[0][0]);
  registry.change = [this](Registry::Protocol& protocol, const std::function<void()>& work) {
    versions_.change(protocol, work);
  };
  if (!is_miner_) {
    registry.on_finding = [this](const Finding& finding) {
      const std::scoped_lock lock(mutex_);
      findings_.add(finding);
    };
    spooler_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(kPause)) spool(false);
      spool(true);
    });
  }
  talker_ = std::jthread([this](const std::stop_token& stop) { talk(stop); });
}

std::string Member::trouble() const {
  const std::scoped_lock lock(mutex_);
  return trouble_;
}

void Member::note(const std::string& trouble) {
  std::unique_lock lock(mutex_);
  if (std::exchange(trouble_, trouble) == trouble) return;
  lock.unlock();
  registry_.tell(trouble.empty() ? "the fleet can be reached again"
                                 : fmt::format("error: {}; trying again{}", trouble,
                                               is_miner_ ? "" : ", and spooling meanwhile"));
}

void Member::spool(bool is_last) {
  std::unique_lock lock(mutex_);
  const FindingList findings = std::exchange(findings_, {});
  lock.unlock();
  for (Registry::Protocol* protocol : registry_.protocols()) {
    Outbox& outbox = outboxes_.try_emplace(protocol, protocol->track).first->second;
    for (const Finding& finding : findings.all()) {
      if (finding.service == protocol->track.service.name &&
          finding.protocol == protocol->track.protocol)
        outbox.add(finding);
    }
    try {
      if (const std::optional<Material> material = protocol->track.take_batch())
        outbox.add(*material);
      while (std::optional<Batch> batch = outbox.take(Clock::now(), is_last))
        store(topic_of(protocol->title()), std::move(*batch));
    } catch (const Error& error) {
      if (std::has_single_bit(++counters.dropped))
        registry_.tell(
            fmt::format("error: a batch of {} is lost: {}", protocol->title(), error.what()));
    }
  }
}

void Member::store(const std::string& topic, Batch batch) {
  batch.sender = name_;
  batch.number = ++batches_;
  const std::string bytes = encode(batch);
  std::size_t dropped = 0;
  database_.transact(false, [&] {
    database_.run("INSERT INTO spool (topic, id, batch) VALUES (?, ?, ?)",
                  {topic, fmt::format("{}-{}", name_, batches_), Database::Blob{bytes}});
    while (std::stoll(database_.run("SELECT coalesce(sum(length(batch)), 0) FROM spool")[0][0]) >
           spool_bytes_) {
      database_.run("DELETE FROM spool WHERE place = (SELECT min(place) FROM spool)");
      ++dropped;
    }
    counters.spooled = std::stoull(database_.run("SELECT count(*) FROM spool")[0][0]);
  });
  const std::uint64_t before = counters.dropped.fetch_add(dropped);
  if (std::bit_width(before) != std::bit_width(before + dropped))
    registry_.tell(fmt::format(
        "error: the spool is full; its oldest batches are dropped, {} so far", before + dropped));
}

void Member::send(Broker& broker) {
  if (counters.spooled == 0) return;
  for (const Database::Row& row :
       database_.run("SELECT place, topic, id, batch FROM spool ORDER BY place LIMIT 64")) {
    if (row[3].size() <= broker.largest_message()) {
      broker.publish(row[1], row[2], row[3]);
      ++counters.sent;
      counters.sent_bytes += row[3].size();
    } else {
      ++counters.dropped;
      registry_.tell(fmt::format("error: a batch of {} is lost; raise the server's max_payload",
                                 counted(row[3].size(), "byte")));
    }
    database_.transact(false, [&] {
      database_.run("DELETE FROM spool WHERE place = ?", {std::stoll(row[0])});
      counters.spooled = std::stoull(database_.run("SELECT count(*) FROM spool")[0][0]);
    });
  }
}

void Member::follow(Broker& broker) {
  const Clock::time_point now = Clock::now();
  if (is_miner_ && now - renewed_at_ >= kRetryInterval) {
    broker.renew_lease(name_);
    renewed_at_ = now;
  }
  for (Registry::Protocol* protocol : registry_.protocols()) {
    if (!followed_.contains(protocol))
      followed_.emplace(protocol,
                        Followed{broker.listen(topic_of(protocol->title())), now - kPullInterval});
    Followed& followed = followed_.at(protocol);
    while (broker.next(followed.changes)) followed.pulled_at = now - kPullInterval;
    if (now - followed.pulled_at < kPullInterval) continue;
    followed.pulled_at = now;
    try {
      versions_.pull(*protocol);
    } catch (const Error& error) {
      // One protocol's damage must not hold up the others.
      if (broker.is_closed()) throw;
      registry_.tell(fmt::format("error: {}", error.what()));
    }
  }
}

void Member::talk(const std::stop_token& stop) {
  std::shared_ptr<Broker> broker;
  for (bool is_last = false; !is_last;) {
    is_last = stop.stop_requested();
    try {
      if (const std::shared_ptr<Broker> latest = uplink_.broker(); latest != broker) {
        followed_.clear();
        broker = latest;
      }
      follow(*broker);
      send(*broker);
      counters.is_connected = true;
      note("");
    } catch (const Error& error) {
      counters.is_connected = false;
      note(error.what());
    }
    if (!is_last) std::this_thread::sleep_for(counters.is_connected ? kPause : kRetryInterval);
  }
  followed_.clear();
}

}  // namespace heddle
