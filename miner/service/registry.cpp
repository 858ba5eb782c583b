#include "service/registry.h"

#include "core/text.h"

namespace heddle {

Registry::Registry(Database& database, FindingLog& findings, FindingLog::Tell tell)
    : database_(database), findings_(findings), tell_(std::move(tell)) {
  for (const Database::Row& row : database.run(
           "SELECT service, protocol FROM models UNION SELECT service, protocol FROM accepted"))
    add(service(row[0]), row[1]).versions.load();
  for (const auto& [id, finding] : findings.all()) add(service(finding.service), finding.protocol);
  load_tracing();
}

void Registry::load_tracing() {
  for (const Database::Row& row : database_.run("SELECT service, is_on * one_in FROM services"))
    service(row[0]).sampling = static_cast<wire::Sampling>(std::stoul(row[1]));
}

Service& Registry::service(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::string kept =
      services_.contains(name) || services_.size() < kMostServices ? name : "other";
  return services_.try_emplace(kept, kept).first->second;
}

Registry::Protocol& Registry::add(Service& service, const std::string& protocol) {
  const std::scoped_lock lock(mutex_);
  if (protocols_.size() >= kMostProtocols && !protocols_.contains({service.name, protocol}))
    throw Error("the daemon has {} protocols already", kMostProtocols);
  return protocols_.try_emplace({service.name, protocol}, database_, service, protocol)
      .first->second;
}

std::vector<Service*> Registry::services() {
  const std::scoped_lock lock(mutex_);
  std::vector<Service*> all;
  all.reserve(services_.size());
  for (auto& [name, service] : services_) all.push_back(&service);
  return all;
}

std::vector<Registry::Protocol*> Registry::protocols() {
  const std::scoped_lock lock(mutex_);
  std::vector<Protocol*> all;
  all.reserve(protocols_.size());
  for (auto& [name, protocol] : protocols_) all.push_back(&protocol);
  return all;
}

Registry::Protocol& Registry::find(std::string_view name) {
  std::vector<std::string> titles;
  std::vector<std::string> matching;
  Protocol* found = nullptr;
  for (Protocol* protocol : protocols()) {
    titles.push_back(protocol->title());
    if (titles.back() != name && protocol->track.protocol != name && !name.empty()) continue;
    matching.push_back(titles.back());
    found = protocol;
  }
  if (matching.size() == 1) return *found;
  if (titles.empty()) throw Error("the daemon has seen no protocol yet");
  if (matching.empty())
    throw Error("there is no protocol '{}'; the daemon has {}", name, listed_briefly(titles));
  throw Error("say which protocol: {}", listed_briefly(matching, "or"));
}

void Registry::set_tracing(const std::string& name, std::optional<bool> is_on,
                           std::optional<wire::Sampling> one_in) {
  database_.transact(true, [&] {
    database_.run("INSERT OR IGNORE INTO services VALUES (?, 1, 1)", {name});
    if (is_on)
      database_.run("UPDATE services SET is_on = ? WHERE service = ?", {*is_on ? 1 : 0, name});
    if (one_in)
      database_.run("UPDATE services SET one_in = ? WHERE service = ?",
                    {std::int64_t{*one_in}, name});
  });
  load_tracing();
}

}  // namespace heddle
