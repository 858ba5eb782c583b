#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "service/views.h"

namespace heddle {
namespace {

using Labels = std::vector<prometheus::ClientMetric::Label>;

class Metrics {
 public:
  /// By Prometheus's convention, the names of counters end in "_total".
  template <class Number>
  void add(const std::string& name, const char* help, Labels labels, Number value) {
    auto family = std::ranges::find(families_, name, &prometheus::MetricFamily::name);
    if (family == families_.end())
      family = families_.insert(family, {name, help,
                                         name.ends_with("_total") ? prometheus::MetricType::Counter
                                                                  : prometheus::MetricType::Gauge});
    prometheus::ClientMetric& metric = family->metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

}  // namespace

std::string Views::metrics() const {
  Metrics metrics;
  FindingLog::Totals findings = findings_.totals();
  metrics.add("heddle_lag_seconds", "How long an event may lately have waited to be judged.", {},
              drain_ != nullptr ? drain_->lag_seconds() : 0);
  if (member_ != nullptr) {
    const Member::Counters& fleet = member_->counters;
    metrics.add("heddle_fleet_connected", "0 while the broker cannot be reached.", {},
                fleet.is_connected.load());
    metrics.add("heddle_fleet_spooled_batches", "Batches that wait for the broker.", {},
                fleet.spooled.load());
    metrics.add("heddle_fleet_sent_batches_total", "Batches that the broker has acknowledged.", {},
                fleet.sent.load());
    metrics.add("heddle_fleet_sent_bytes_total", "Their bytes.", {}, fleet.sent_bytes.load());
    metrics.add("heddle_fleet_dropped_batches_total", "Batches that could not be spooled or sent.",
                {}, fleet.dropped.load());
    metrics.add("heddle_fleet_refused_messages_total", "Messages that a miner could not read.", {},
                fleet.refused.load());
  }
  metrics.add("heddle_healthy", "0 while the state cannot be written.", {}, ailment().empty());
  metrics.add("heddle_waiting_findings",
              "Findings, or rises in their counts, that are not yet stored.", {}, findings.waiting);
  metrics.add("heddle_expired_findings_total", "Findings dropped because there were too many.", {},
              findings.expired);
  for (const Service* service : registry_.services()) {
    const Labels labels{{"service", service->name}};
    metrics.add("heddle_processes", "Attached processes.", labels, service->processes.load());
    metrics.add("heddle_lost_events_total",
                "Events missed through a full ring, or while no daemon was attached.", labels,
                service->lost_events.load());
    metrics.add("heddle_broken_attachments_total",
                "Times that a process lost an unknown number of events.", labels,
                service->troubles.load());
    metrics.add("heddle_sampling", "One object in this many is traced; 0 means none.", labels,
                service->sampling.load());
  }
  for (const Registry::Protocol* protocol : registry_.protocols()) {
    const Track& track = protocol->track;
    const auto labels = [&](const char* name = nullptr, std::string_view value = {}) {
      Labels all{{"service", track.service.name}, {"protocol", track.protocol}};
      if (name != nullptr) all.push_back({name, std::string(value)});
      return all;
    };
    metrics.add("heddle_events_total", "Events judged.", labels(), track.events.load());
    if (member_ != nullptr)
      metrics.add("heddle_fleet_batches_total",
                  "Batches learned from, on the miner that has the protocol.", labels(),
                  protocol->fleet_batches.load());
    metrics.add("heddle_live_objects", "Objects that have not ended.", labels(),
                track.live_objects.load());
    metrics.add("heddle_mining_rounds_total", "Rounds of mining.", labels(),
                protocol->rounds.load());
    metrics.add("heddle_mining_lag_seconds", "How long a thorough round has been due.", labels(),
                protocol->seconds_behind.load());
    const auto [learned, enforced] = protocol->versions.current();
    for (const auto& [role, version] : {std::pair{"learned", learned}, {"enforced", enforced}})
      metrics.add("heddle_model_version", "0 if there is none.", labels("role", role), version);
    for (const FindingKind kind : Ids<FindingKind>(kFindingKindNames.size())) {
      const auto [distinct, occurrences] =
          findings.kept[{track.service.name, track.protocol, kind}];
      metrics.add("heddle_findings_total", "Faults, each time that they occurred.",
                  labels("kind", kFindingKindNames[index(kind)]), occurrences);
      metrics.add("heddle_distinct_findings", "Lines of findings.jsonl.",
                  labels("kind", kFindingKindNames[index(kind)]), distinct);
    }
  }
  return metrics.text();
}

}  // namespace heddle
