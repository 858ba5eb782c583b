#include "service/versions.h"

#include "learn/amend.h"
#include "model/diff.h"
#include "model/json_format.h"

// Each statement here takes the service and the protocol first.
#define OF_TRACK " WHERE service = ?1 AND protocol = ?2 "

namespace heddle {
namespace {

constexpr std::int64_t kKeptVersions = 50;
constexpr std::int64_t kKeptPromotions = 50;

}  // namespace

std::int64_t Versions::number_from(std::string_view query) const {
  const std::vector<Database::Row> rows =
      database_.run(query, {track_.service.name, track_.protocol});
  return rows.empty() || rows[0][0].empty() ? 0 : std::stoll(rows[0][0]);
}

void Versions::load() {
  const std::scoped_lock lock(mutex_);
  const std::int64_t learned =
      number_from("SELECT max(version) FROM models" OF_TRACK "AND origin = 'learned'");
  const std::int64_t enforced =
      number_from("SELECT version FROM promotions" OF_TRACK "ORDER BY id DESC LIMIT 1");
  Standards standards;
  if (learned > 0) standards.learned = std::make_shared<const Model>(model(learned));
  if (enforced > 0) standards.enforced = std::make_shared<const Model>(model(enforced));
  for (const Database::Row& row : database_.run("SELECT event, function FROM accepted" OF_TRACK,
                                                {track_.service.name, track_.protocol}))
    standards.accepted.emplace(row[0], row[1]);
  track_.set_standards(std::move(standards));
  learned_ = learned;
  enforced_ = enforced;
}

Model Versions::model(std::int64_t number) const {
  const auto rows = database_.run("SELECT model FROM models" OF_TRACK "AND version = ?3",
                                  {track_.service.name, track_.protocol, number});
  if (rows.empty())
    throw Error("{}/{} has no version {}", track_.service.name, track_.protocol, number);
  return parse_json_model(rows[0][0], database_.path());
}

std::vector<Versions::Version> Versions::list() const {
  std::vector<Version> versions;
  for (const Database::Row& row :
       database_.run("SELECT version, origin, made_at FROM models" OF_TRACK "ORDER BY version",
                     {track_.service.name, track_.protocol})) {
    versions.push_back({std::stoll(row[0]), row[1], std::stoll(row[2])});
  }
  return versions;
}

void Versions::insert(std::int64_t number, std::string_view origin, const Model& model) {
  database_.run("INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?, unixepoch(), ?)",
                {track_.service.name, track_.protocol, number, origin, to_json(model)});
  database_.run("DELETE FROM models" OF_TRACK
                "AND version <= ?3 AND version != ?4 AND version NOT IN (SELECT version FROM "
                "promotions" OF_TRACK ")",
                {track_.service.name, track_.protocol, number - kKeptVersions, learned_.load()});
}

void Versions::push(std::int64_t number) {
  database_.run("INSERT INTO promotions (service, protocol, version) VALUES (?, ?, ?)",
                {track_.service.name, track_.protocol, number});
  database_.run("DELETE FROM promotions WHERE id IN (SELECT id FROM promotions" OF_TRACK
                "ORDER BY id DESC LIMIT -1 OFFSET ?3)",
                {track_.service.name, track_.protocol, kKeptPromotions});
}

void Versions::change(const std::function<void()>& work) {
  database_.transact(true, work);
  load();
}

Versions::Snapshot Versions::snapshot() const {
  const std::scoped_lock lock(mutex_);
  const auto rows = [&](std::string_view query) {
    return database_.run(query, {track_.service.name, track_.protocol});
  };
  Snapshot snapshot{.accepted = track_.standards()->accepted};
  for (const Database::Row& row :
       rows("SELECT version, origin, made_at, model FROM models" OF_TRACK "ORDER BY version"))
    snapshot.models.push_back({{std::stoll(row[0]), row[1], std::stoll(row[2])}, row[3]});
  for (const Database::Row& row : rows("SELECT version FROM promotions" OF_TRACK "ORDER BY id"))
    snapshot.promotions.push_back(std::stoll(row[0]));
  return snapshot;
}

void Versions::restore(const Snapshot& snapshot) {
  const std::scoped_lock lock(mutex_);
  const std::string& service = track_.service.name;
  change([&] {
    for (const char* table : {"models", "promotions", "accepted"})
      database_.run(fmt::format("DELETE FROM {}" OF_TRACK, table), {service, track_.protocol});
    for (const auto& [version, json] : snapshot.models)
      database_.run(
          "INSERT INTO models VALUES (?, ?, ?, ?, ?, ?)",
          {service, track_.protocol, version.number, version.origin, version.made_at, json});
    for (const std::int64_t number : snapshot.promotions) push(number);
    for (const auto& [event, function] : snapshot.accepted)
      database_.run("INSERT INTO accepted VALUES (?, ?, ?, ?)",
                    {service, track_.protocol, event, function});
    // Nothing is stored that would not load.
    if (!snapshot.promotions.empty()) model(snapshot.promotions.back());
  });
}

std::optional<std::int64_t> Versions::add_learned(const Model& model) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const Model> last = track_.standards()->learned;
  const bool was_promoted = !database_
                                 .run("SELECT 1 FROM promotions" OF_TRACK "AND version = ?3",
                                      {track_.service.name, track_.protocol, learned_.load()})
                                 .empty();
  const bool is_new = !last || was_promoted || !diff(*last, model).empty();
  const std::int64_t number =
      is_new ? number_from("SELECT max(version) FROM models" OF_TRACK) + 1 : learned_.load();
  database_.transact(false, [&] { insert(number, "learned", model); });
  load();
  return is_new ? std::optional(number) : std::nullopt;
}

std::int64_t Versions::promote(std::optional<std::int64_t> number) {
  const std::scoped_lock lock(mutex_);
  if (!number && learned_ == 0)
    throw Error("nothing has been learned of {}/{} yet", track_.service.name, track_.protocol);
  const std::int64_t chosen = number.value_or(learned_);
  model(chosen);
  if (chosen != enforced_) change([&] { push(chosen); });
  return enforced_;
}

std::int64_t Versions::roll_back() {
  const std::scoped_lock lock(mutex_);
  if (enforced_ == 0)
    throw Error("no version of {}/{} is enforced", track_.service.name, track_.protocol);
  change([&] {
    database_.run("DELETE FROM promotions WHERE id = (SELECT max(id) FROM promotions" OF_TRACK ")",
                  {track_.service.name, track_.protocol});
  });
  return enforced_;
}

std::int64_t Versions::accept(const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const Model> enforced = track_.standards()->enforced;
  change([&] {
    database_.run("INSERT OR IGNORE INTO accepted VALUES (?, ?, ?, ?)",
                  {track_.service.name, track_.protocol, finding.event, finding.function});
    if (!enforced) return;
    const Model amended = amend(*enforced, finding.trace);
    if (diff(*enforced, amended).empty()) return;
    const std::int64_t number = number_from("SELECT max(version) FROM models" OF_TRACK) + 1;
    insert(number, "accepted", amended);
    push(number);
  });
  return enforced_;
}

}  // namespace heddle
