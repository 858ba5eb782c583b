#pragma once

#include <map>

#include "engine/online/watch.h"
#include "service/finding_log.h"
#include "service/versions.h"

namespace heddle {

/// The services and protocols that a daemon knows. An entry, once made, stays where it is.
class Registry final : public Keeper {
 public:
  /// Programs of further names count as one service, "other".
  static constexpr std::size_t kMostServices = 200;
  static constexpr std::size_t kMostProtocols = 1000;

  struct Protocol {
    Protocol(Database& database, Service& service, const std::string& name)
        : track(service, name), versions(database, track) {}

    std::string title() const { return track.service.name + '/' + track.protocol; }

    Track track;
    Versions versions;
    std::atomic<std::uint64_t> rounds;
    std::atomic<double> seconds_behind;
    std::atomic<std::uint64_t> fleet_batches;  ///< On the miner that has it.
  };

  Registry(Database& database, FindingLog& findings, FindingLog::Tell tell);

  Service& service(const std::string& name) override;
  Track& track(Service& service, const std::string& protocol) override {
    return add(service, protocol).track;
  }
  void report(Finding finding) override {
    on_finding(finding);
    findings_.add(std::move(finding));
  }
  void tell(const std::string& sentence) override { tell_(sentence); }

  std::vector<Service*> services();
  std::vector<Protocol*> protocols();
  /// "SERVICE/PROTOCOL", or "PROTOCOL" if only one service has it, or nothing if there is only one.
  Protocol& find(std::string_view name);

  /// What is not given stays.
  void set_tracing(const std::string& name, std::optional<bool> is_on,
                   std::optional<wire::Sampling> one_in);

  Protocol& add(Service& service, const std::string& protocol);

  // A fleet sets these, before anything runs.
  std::function<void(const Finding&)> on_finding = [](const Finding&) {};
  /// Runs `work`, which changes the protocol's versions.
  std::function<void(Protocol&, const std::function<void()>&)> change =
      [](Protocol&, const auto& work) { work(); };

 private:
  void load_tracing();

  Database& database_;
  FindingLog& findings_;
  FindingLog::Tell tell_;
  std::mutex mutex_;
  std::map<std::string, Service> services_;
  std::map<std::pair<std::string, std::string>, Protocol> protocols_;
};

}  // namespace heddle
