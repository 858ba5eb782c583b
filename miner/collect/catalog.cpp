#include "collect/catalog.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/alphabet.h"
#include "core/json.h"
#include "core/text.h"
#include "runtime/names.h"

namespace heddle {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

std::optional<Names> optional_names(const Json& call, const char* key) {
  if (!call.contains(key)) return std::nullopt;
  return call[key].get<Names>();
}

Effect parse_role(const Json& role) {
  static const std::map<std::string, Effect> kEffects{
      {"create", Effect::kCreate}, {"copy", Effect::kCreate},     {"destroy", Effect::kDestroy},
      {"retain", Effect::kRetain}, {"release", Effect::kRelease}, {"transfer", Effect::kTransfer}};
  const auto found = kEffects.find(role);
  return found != kEffects.end() ? found->second : Effect::kUse;
}

Step describe_step(SiteId id, const CallSite& site, std::uint8_t label, std::uint8_t outcome) {
  Step step{id, site.protocol, site.role, outcome != wire::code::kUnfinished, site.name};
  if (site.labels) step.event += fmt::format("({})", wire::name_of(label, *site.labels));

  const bool threw = outcome == wire::code::kThrow;
  std::string result;
  if (threw) {
    result = "THROW";
  } else if (step.finished && site.outcomes) {
    result = wire::name_of(outcome, *site.outcomes);
  }
  if (!result.empty()) step.event += ':' + result;
  check_event_name(step.event, site.where);

  const bool applies =
      step.finished && (site.when ? std::count(site.when->begin(), site.when->end(), result) > 0
                                  : !threw || site.role == Effect::kDestroy);
  step.failed = result == "ERROR" || result == "NEG";
  if (!applies) step.effect = site.role == Effect::kCreate ? Effect::kFailedCreate : Effect::kUse;
  return step;
}

}  // namespace

ProtocolId Catalog::add_protocol(const std::string& name) {
  for (const ProtocolId protocol : protocols()) {
    if ((*this)[protocol].name == name) return protocol;
  }
  if (!is_plain_file_name(name)) throw Error("it names a protocol '{}'", name);
  if (protocols_.size() > UINT16_MAX) throw Error("it has too many protocols");
  protocols_.push_back({name});
  return static_cast<ProtocolId>(protocols_.size() - 1);
}

std::vector<SiteId> Catalog::parse_module(std::string_view line) {
  const Json module = parse_json(line, {});
  std::vector<ProtocolId> protocols;
  for (const Json& entry : module.at("protocols")) {
    protocols.push_back(add_protocol(entry.at("name").get<std::string>()));
    ProtocolInfo& protocol = protocols_[index(protocols.back())];
    protocol.foreign |= entry.at("foreign").get<bool>();
    protocol.creates |= entry.at("creates").get<bool>();
    for (const auto& [event, hash] : entry.at("hashes").items()) protocol.hashes[event] = hash;
    protocol.described.merge(entry.at("functions").get<std::set<std::string>>());
  }
  const auto strings = module.at("strings").get<Names>();
  std::vector<SiteId> sites;
  for (const Json& row : module.at("sites")) {
    const auto number = [&](std::size_t column) { return row.at(column).get<std::size_t>(); };
    const Json& call = module.at("calls").at(number(0));
    const ProtocolId protocol = protocols.at(call.at("protocol").get<std::size_t>());
    protocols_[index(protocol)].matched.insert(call.at("function").get<std::string>());
    sites.push_back(static_cast<SiteId>(sites_.size()));
    for (const Json& field : call.at("fields")) {
      const std::string name = field.at(0);
      if (!is_plain_file_name(name) || name.find_first_of(",={}") != std::string::npos)
        throw Error("it names a field '{}'", name);
    }
    sites_.push_back({protocol,
                      {strings.at(number(1)), number(2), number(3)},
                      strings.at(number(4)),
                      call.at("event").get<std::string>(),
                      parse_role(call.at("role")),
                      call.at("pure").get<bool>(),
                      call.at("role") == "copy" || call.at("role") == "move",
                      call.contains("again"),
                      call.contains("inherited"),
                      call.contains("has_parent"),
                      optional_names(call, "labels"),
                      optional_names(call, "outcomes"),
                      optional_names(call, "when"),
                      call.at("fields"),
                      call.contains("on_change"),
                      call.contains("global"),
                      call.contains("tick")
                          ? std::optional<Micros>(call["tick"].get<std::uint32_t>() & INT32_MAX)
                          : std::nullopt});
  }
  return sites;
}

const std::vector<SiteId>& Catalog::add_module(std::string_view line) {
  const auto known = modules_.find(to_absl(line));
  if (known != modules_.end()) return known->second;
  try {
    return modules_.emplace(line, parse_module(line)).first->second;
  } catch (const std::exception& error) {
    throw Error("its table of call sites is damaged: {}", error.what());
  }
}

StepId Catalog::step(SiteId site, std::uint8_t label, std::uint8_t outcome) {
  const std::tuple key{site, label, outcome};
  const auto known = step_ids_.find(key);
  if (known != step_ids_.end()) return known->second;
  steps_.push_back(describe_step(site, (*this)[site], label, outcome));
  return step_ids_[key] = static_cast<StepId>(steps_.size() - 1);
}

StepId Catalog::variant(StepId plain, Effect effect, bool orphans) {
  const auto [entry, is_new] =
      variants_.try_emplace({plain, effect, orphans}, static_cast<StepId>(steps_.size()));
  if (!is_new) return entry->second;
  Step& step = steps_.emplace_back((*this)[plain]);
  step.effect = effect;
  step.orphans = orphans;
  has_orphans_ = has_orphans_ || orphans;
  return entry->second;
}

StepId Catalog::with_values(StepId plain, const std::vector<std::int64_t>& values) {
  // A field that counts up makes every step distinct.
  constexpr std::size_t kMostSampledSteps = std::size_t{1} << 18;
  const std::pair key{plain, values};
  if (const auto known = sampled_ids_.find(key); known != sampled_ids_.end()) return known->second;
  const auto& fields = (*this)[(*this)[plain].site].fields;
  if (fields.size() != values.size() || sampled_ids_.size() >= kMostSampledSteps) return plain;
  Step& step = steps_.emplace_back((*this)[plain]);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto& [name, kind] = fields[i];
    const bool is_set = values[i] != 0;
    step.values += fmt::format("{}{}={}", i == 0 ? "" : ",", name,
                               kind == "integer"   ? std::to_string(values[i])
                               : kind == "boolean" ? (is_set ? "true" : "false")
                                                   : (is_set ? "set" : "null"));
  }
  return sampled_ids_[key] = static_cast<StepId>(steps_.size() - 1);
}

}  // namespace heddle
