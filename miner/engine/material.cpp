#include "engine/material.h"

#include <map>

namespace heddle {

StepId Material::intern(const Mark& mark) {
  const std::string key =
      fmt::format("{} {} {} {} {} {}", mark.hash, mark.event, mark.values, index(mark.effect),
                  mark.origin.where.text(), mark.origin.function);
  const auto [entry, is_new] = mark_ids_.try_emplace(key, static_cast<StepId>(marks_.size()));
  if (is_new) marks_.push_back(mark);
  return entry->second;
}

void Material::add(Steps trace, std::uint64_t objects) {
  const auto [number, is_new] = traces_.insert(trace);
  if (is_new) objects_.push_back(0);
  objects_[number] += objects;
  object_count_ += objects;
}

void Material::add_from(const Material& other, const std::function<bool(std::size_t)>& is_wanted) {
  add_weighted(other,
               [&](std::size_t trace) { return is_wanted(trace) ? other.objects(trace) : 0; });
}

void Material::add_weighted(const Material& other,
                            const std::function<std::uint64_t(std::size_t)>& weight) {
  std::vector<StepId> own(other.marks_.size(), kGapStep);
  std::vector<StepId> steps;
  for (std::size_t trace = 0; trace < other.size(); ++trace) {
    const std::uint64_t objects = weight(trace);
    if (objects == 0) continue;
    steps.assign(other[trace].begin(), other[trace].end());
    for (StepId& step : steps) {
      if (step == kGapStep) continue;
      if (own[index(step)] == kGapStep) own[index(step)] = intern(other.marks_[index(step)]);
      step = own[index(step)];
    }
    add(steps, objects);
  }
}

std::vector<EventId> Material::events_in(Alphabet& alphabet) const {
  std::vector<EventId> events;
  events.reserve(marks_.size());
  for (const Mark& mark : marks_) events.push_back(alphabet.intern(mark.event));
  return events;
}

Trace Material::events_of(std::size_t trace, std::span<const EventId> events) const {
  Trace result;
  result.reserve(traces_[trace].size());
  for (const StepId step : traces_[trace])
    result.push_back(step == kGapStep ? kGap : events[index(step)]);
  return result;
}

Steps Transcriber::transcribe(Steps steps) {
  trace_.clear();
  for (const StepId id : steps) {
    if (id != kGapStep && (index(id) >= marks_.size() || !marks_[index(id)])) [[unlikely]] {
      const Step& step = (*catalog_)[id];
      const CallSite& site = (*catalog_)[step.site];
      const CallHashes& hashes = (*catalog_)[step.protocol].hashes;
      const auto hash = hashes.find(site.name);
      marks_.resize(std::max(marks_.size(), index(id) + 1));
      marks_[index(id)] = step.finished
                              ? material.intern({step.event,
                                                 step.values,
                                                 {site.where, site.caller},
                                                 step.effect,
                                                 site.pure,
                                                 hash != hashes.end() ? hash->second : ""})
                              : kGapStep;
    }
    const StepId mark = id != kGapStep ? *marks_[index(id)] : kGapStep;
    if (mark != kGapStep || trace_.empty() || trace_.back() != kGapStep) trace_.push_back(mark);
  }
  if (trace_.size() == 1 && trace_[0] == kGapStep) trace_.clear();
  return trace_;
}

Material Transcriber::take() {
  marks_.clear();
  return std::exchange(material, {});
}

Model study(const Material& material, const std::string& protocol, MiningOptions options,
            FindingList& deviants) {
  Corpus corpus;
  const std::vector<EventId> events = material.events_in(corpus.alphabet);
  std::vector<ValuationId> valuations;
  for (const Material::Mark& mark : material.marks()) {
    if (mark.effect == Effect::kCreate) options.roles.creates.insert(mark.event);
    if (mark.effect == Effect::kDestroy) options.roles.destroys.insert(mark.event);
    if (mark.pure) options.roles.pure.insert(mark.event);
    valuations.push_back(corpus.values().parse(mark.values, mark.origin.where));
  }
  for (const Material::Mark& mark : material.marks()) {
    if (mark.effect == Effect::kUse) options.roles.creates.erase(mark.event);
  }
  std::multimap<TraceId, std::size_t> sources;
  std::vector<ValuationId> history;
  for (std::size_t trace = 0; trace < material.size(); ++trace) {
    const TraceId id = corpus.add(material.events_of(trace, events), material.objects(trace));
    sources.emplace(id, trace);
    if (corpus.values().variables().empty()) continue;
    history.clear();
    for (const StepId step : material[trace])
      history.push_back(step == kGapStep ? kNotSampled : valuations[index(step)]);
    corpus.add_values(id, history, material.objects(trace));
  }
  Mined mined = mine(corpus, options);
  mined.model.protocol = protocol;
  for (const Material::Mark& mark : material.marks()) {
    if (!mark.hash.empty()) mined.model.hashes[std::string(function_of(mark.event))] = mark.hash;
  }

  Monitor monitor(mined.model);
  const std::vector<EventId> mapping = monitor.alphabet().adopt(corpus.alphabet);
  for (const Deviation& deviation : mined.deviations) {
    for (auto [source, end] = sources.equal_range(deviation.trace); source != end; ++source) {
      const Steps steps = material[source->second];
      Finding finding = explain_deviation(
          monitor, translate(corpus[deviation.trace], mapping), deviation.position,
          [&](std::size_t position) { return material.marks()[index(steps[position])].origin; });
      finding.count = material.objects(source->second);
      deviants.add(std::move(finding));
    }
  }
  return std::move(mined.model);
}

}  // namespace heddle
