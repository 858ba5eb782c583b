#include "service/views.h"

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "report/findings.h"
#include "report/page.h"

namespace heddle {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string spell_version(std::int64_t number) {
  return number == 0 ? "none" : fmt::format("version {}", number);
}

ModelDiff drift_of(const Standards& standards) {
  return standards.enforced && standards.learned ? diff(*standards.enforced, *standards.learned)
                                                 : ModelDiff();
}

Json to_json(const ModelDiff& changes) {
  Json json{{"added", Json::array()}, {"removed", Json::array()}};
  for (const Witness& witness : changes.added)
    json["added"].push_back({{"trace", witness.trace}, {"position", witness.position}});
  for (const Witness& witness : changes.removed)
    json["removed"].push_back({{"trace", witness.trace}, {"position", witness.position}});
  return json;
}

/// Without those that were accepted.
std::map<std::int64_t, Finding> open_findings(std::map<std::int64_t, Finding> findings,
                                              const Track& track) {
  const std::shared_ptr<const Standards> standards = track.standards();
  std::erase_if(findings, [&](const auto& entry) {
    const Finding& finding = entry.second;
    return finding.service != track.service.name || finding.protocol != track.protocol ||
           standards->accepted.contains({finding.event, finding.function});
  });
  return findings;
}

}  // namespace

std::string spell_sampling(wire::Sampling sampling) {
  return sampling == 0   ? "off"
         : sampling == 1 ? "every object"
                         : fmt::format("1 object in {}", with_commas(sampling));
}

std::string Views::ailment() const {
  const std::string failure = findings_.totals().failure;
  return failure.empty() && mining_ != nullptr ? mining_->failure() : failure;
}

std::string Views::status_text() const {
  std::string text = ailment().empty() ? "" : ailment() + '\n';
  if (member_ != nullptr) {
    text += fmt::format("fleet: {}; {} sent, {} spooled, {} dropped\n",
                        member_->trouble().empty() ? "connected" : member_->trouble(),
                        member_->counters.sent.load(), member_->counters.spooled.load(),
                        member_->counters.dropped.load());
  }
  const std::map<std::int64_t, Finding> findings = findings_.all();
  for (const Service* service : registry_.services()) {
    text += fmt::format("{}: {} attached, tracing {}, {} lost\n", service->name,
                        service->processes.load(), spell_sampling(service->sampling),
                        counted(service->lost_events, "event"));
    for (const Registry::Protocol* protocol : registry_.protocols()) {
      const Track& track = protocol->track;
      if (&track.service != service) continue;
      const auto [learned, enforced] = protocol->versions.current();
      text += fmt::format("  {}: {}, {} live; learned {}, enforced {}\n", track.protocol,
                          counted(track.events, "event"), track.live_objects.load(),
                          spell_version(learned), spell_version(enforced));
      const ModelDiff drift = drift_of(*track.standards());
      for (const Witness& witness : drift.added)
        text += fmt::format("    drift: + {}\n", spell(witness));
      for (const Witness& witness : drift.removed)
        text += fmt::format("    drift: - {}\n", spell(witness));
      for (const auto& [id, finding] : open_findings(findings, track)) {
        text += fmt::format("    finding {}: {}: {} [{}] x{}\n", id, finding.where.text(),
                            finding.message, kFindingKindNames[index(finding.kind)], finding.count);
      }
    }
  }
  return text.empty() ? "no program has attached yet\n" : text;
}

std::string Views::status_json() const {
  Json json{
      {"healthy", ailment().empty()}, {"services", Json::array()}, {"protocols", Json::array()}};
  for (const Service* service : registry_.services()) {
    json["services"].push_back({{"service", service->name},
                                {"processes", service->processes.load()},
                                {"sampling", service->sampling.load()},
                                {"lost_events", service->lost_events.load()}});
  }
  for (const Registry::Protocol* protocol : registry_.protocols()) {
    const Track& track = protocol->track;
    Json versions = Json::array();
    for (const auto& [number, origin, made_at] : protocol->versions.list())
      versions.push_back({{"version", number}, {"origin", origin}, {"made_at", made_at}});
    const auto [learned, enforced] = protocol->versions.current();
    json["protocols"].push_back({{"service", track.service.name},
                                 {"protocol", track.protocol},
                                 {"events", track.events.load()},
                                 {"live_objects", track.live_objects.load()},
                                 {"learned", learned},
                                 {"enforced", enforced},
                                 {"versions", std::move(versions)},
                                 {"drift", to_json(drift_of(*track.standards()))}});
  }
  return dump(json);
}

std::string Views::findings_json() const {
  Json json = Json::array();
  for (const auto& [id, finding] : findings_.all()) {
    json.push_back(Json::parse(to_json_line(finding, id)));
    json.back()["accepted"] = registry_.find(finding.service + '/' + finding.protocol)
                                  .track.standards()
                                  ->accepted.contains({finding.event, finding.function});
  }
  return dump(json);
}

Model Views::model(std::string_view protocol, std::string_view version) const {
  const Registry::Protocol& found = registry_.find(protocol);
  const auto [learned, enforced] = found.versions.current();
  const auto number = version == "learned"    ? learned
                      : version == "enforced" ? enforced
                                              : parse_number<std::int64_t>(version);
  if (!number || *number == 0) throw Error("{} has no {} version", found.title(), version);
  return found.versions.model(*number);
}

std::string Views::diff_json(std::string_view protocol, std::string_view from,
                             std::string_view to) const {
  return dump(to_json(diff(model(protocol, from), model(protocol, to))));
}

std::string Views::page() {
  const std::scoped_lock lock(pictures_mutex_);
  const std::map<std::int64_t, Finding> findings = findings_.all();
  std::vector<Section> sections;
  for (const Registry::Protocol* protocol : registry_.protocols()) {
    const Track& track = protocol->track;
    const std::shared_ptr<const Standards> standards = track.standards();
    const auto [learned, enforced] = protocol->versions.current();
    Section& section = sections.emplace_back(protocol->title());
    section.facts = {
        {"processes", std::to_string(track.service.processes)},
        {"tracing", spell_sampling(track.service.sampling)},
        {"events", with_commas(track.events)},
        {"lost by the service", with_commas(track.service.lost_events)},
        {"live objects", std::to_string(track.live_objects)},
        {"learned, and shown", spell_version(learned)},
        {"enforced", enforced == 0 && track.is_judged ? "by --check" : spell_version(enforced)}};
    auto& [drawn, picture] = pictures_[&track];
    if (std::exchange(drawn, standards->learned) != standards->learned)
      picture = to_inline_svg(*drawn);
    section.model = drawn.get();
    section.picture = picture;
    section.drift_title = "Drift from the enforced model";
    section.drift = drift_of(*standards);
    for (auto& [id, finding] : open_findings(findings, track)) {
      section.ids.push_back(id);
      section.findings.push_back(std::move(finding));
    }
  }
  return to_page(ailment().empty() ? "Heddle" : "Heddle: " + ailment(), sections,
                 {.is_live = true});
}

}  // namespace heddle
