#include "engine/judge.h"

#include <algorithm>

namespace heddle {
namespace {

Model named(Model model, const std::string& protocol) {
  model.protocol = protocol;
  return model;
}

}  // namespace

Judge::Judge(const Catalog& catalog, ProtocolId protocol, Model model)
    : catalog_(&catalog), monitor_(named(std::move(model), catalog[protocol].name)) {
  for (const auto& [call, hash] : catalog[protocol].hashes) monitor_.skip_if_changed(call, hash);
}

void Judge::translate(Steps steps) {
  events_.resize(steps.size());
  unfinished_.clear();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const StepId step = steps[i];
    if (step != kGapStep && (index(step) >= translations_.size() ||
                             translations_[index(step)].event == kGap)) [[unlikely]] {
      translations_.resize(std::max(translations_.size(), index(step) + 1));
      translations_[index(step)] = {monitor_.alphabet().intern((*catalog_)[step].event),
                                    (*catalog_)[step].finished};
    }
    const Translation translation = step != kGapStep ? translations_[index(step)] : Translation();
    events_[i] = translation.event;
    if (!translation.finished) unfinished_.push_back(i);
  }
}

std::span<const Fault> Judge::advance(Steps life, std::size_t from, bool ends,
                                      std::uint32_t& belief) {
  faults_.clear();
  translate(life.subspan(from));
  auto own = static_cast<Monitor::Belief>(belief);
  monitor_.advance(events_, from, unfinished_, own, faults_);
  if (ends && life.front() != kGapStep) monitor_.end(own, life.size(), faults_);
  belief = static_cast<std::uint32_t>(own);
  return faults_;
}

std::span<const Fault> Judge::keep_time(Times times, std::size_t from,
                                        Timekeeper::Running& running) {
  timekeeper_.advance(monitor_, events_, times.subspan(from), from, running, faults_);
  return faults_;
}

OriginOf Judge::origins(Steps steps) const {
  return [this, steps](std::size_t position) {
    const CallSite& site = (*catalog_)[(*catalog_)[steps[position]].site];
    return Origin{site.where, site.caller};
  };
}

Finding Judge::explain(Steps life, const Fault& fault) {
  translate(life.first(std::min(life.size(), fault.position + 1)));
  return heddle::explain(monitor_, events_, fault, origins(life));
}

Finding Judge::explain_orphans(Steps life, std::size_t position) {
  translate(life.first(position + 1));
  return heddle::explain_orphans(monitor_, events_, position, origins(life));
}

Finding Judge::explain_use_after_destroy(Steps steps, std::size_t destroyed_at) {
  translate(steps.first(destroyed_at + 2));
  return heddle::explain_use_after_destroy(monitor_, events_, destroyed_at, origins(steps));
}

std::optional<std::size_t> find_orphans(Steps life, std::size_t from, const Catalog& catalog) {
  for (std::size_t i = from; catalog.has_orphans() && i < life.size(); ++i) {
    if (life[i] != kGapStep && catalog[life[i]].orphans) return i;
  }
  return std::nullopt;
}

std::optional<ProtocolId> protocol_of(const Model& model, const Catalog& catalog) {
  std::set<std::string> calls;
  for (const std::string& event : model.alphabet.names()) {
    calls.emplace(function_of(event));
  }
  std::optional<ProtocolId> best;
  std::size_t most = calls.size() / 2;
  for (const ProtocolId protocol : catalog.protocols()) {
    const ProtocolInfo& info = catalog[protocol];
    if (info.name == model.protocol) return protocol;
    const auto shared = static_cast<std::size_t>(
        std::count_if(calls.begin(), calls.end(),
                      [&](const std::string& call) { return info.described.contains(call); }));
    if (shared > most) best = protocol;
    most = std::max(most, shared);
  }
  return best;
}

}  // namespace heddle
