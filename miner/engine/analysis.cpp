#include "engine/analysis.h"

#include <map>

#include "monitor/explain.h"

namespace heddle {
namespace {

using Steps = std::span<const StepId>;

/// Turns steps into the events of one alphabet, which grows as needed.
class Translator {
 public:
  Translator(const Catalog& catalog, Alphabet& alphabet) : catalog_(catalog), alphabet_(alphabet) {}

  Trace operator()(Steps steps) {
    Trace trace;
    trace.reserve(steps.size());
    for (const StepId step : steps) trace.push_back(step == kGapStep ? kGap : event_of(step));
    return trace;
  }

 private:
  EventId event_of(StepId step) {
    if (index(step) >= events_.size()) events_.resize(index(step) + 1, kGap);
    EventId& event = events_[index(step)];
    if (event == kGap) event = alphabet_.intern(catalog_[step].event);
    return event;
  }

  const Catalog& catalog_;
  Alphabet& alphabet_;
  std::vector<EventId> events_;
};

class Analysis {
 public:
  Analysis(const ProtocolRecording& recording, ProtocolId protocol, const Catalog& catalog,
           FindingList& findings)
      : recording_(recording),
        name_(catalog[protocol].name),
        catalog_(catalog),
        findings_(findings) {
    for (std::size_t trace = 0; trace < recording.traces.size(); ++trace) {
      const Steps steps = recording.traces[trace];
      const auto destroy = find_use_after_destroy(steps, catalog);
      lives_.push_back(destroy ? steps.first(*destroy + 1) : steps);
      sound_until_.push_back(kSound);
    }
  }

  void enforce(const Model& model) {
    Monitor monitor = make_monitor(model);
    Translator translate(catalog_, monitor.alphabet());
    for (std::size_t trace = 0; trace < lives_.size(); ++trace) {
      const Trace events = translate(lives_[trace]);
      std::vector<std::size_t> unfinished;
      for (std::size_t i = 0; i < events.size(); ++i) {
        if (events[i] != kGap && !catalog_[lives_[trace][i]].finished) unfinished.push_back(i);
      }
      for (const Fault& fault : monitor.judge(events, unfinished)) {
        report(explain(monitor, events, fault, origins(trace)), trace);
        if (fault.kind == FindingKind::kNovel) continue;
        sound_until_[trace] = std::min(sound_until_[trace], fault.position);
      }
    }
  }

  std::optional<Model> learn(MiningOptions options, bool report_deviants) {
    Corpus corpus;
    Translator translate(catalog_, corpus.alphabet);
    std::multimap<TraceId, std::size_t> sources;
    for (std::size_t trace = 0; trace < lives_.size(); ++trace) {
      const std::vector<StepId> steps = fit_to_learn(trace, options.roles);
      if (std::all_of(steps.begin(), steps.end(), [](StepId step) { return step == kGapStep; }))
        continue;
      const TraceId id = corpus.add(translate(steps), recording_.objects[trace]);
      corpus.add_values(id, history_of(steps, corpus.values()), recording_.objects[trace]);
      sources.emplace(id, trace);
    }
    if (corpus.size() == 0) return std::nullopt;
    Mined mined = mine(corpus, options);
    mined.model.protocol = name_;
    if (!report_deviants) return std::move(mined.model);

    Monitor monitor(mined.model);
    Translator for_monitor(catalog_, monitor.alphabet());
    for (const Deviation& deviation : mined.deviations) {
      for (auto [source, end] = sources.equal_range(deviation.trace); source != end; ++source) {
        const std::size_t trace = source->second;
        report(explain_deviation(monitor, for_monitor(lives_[trace]), deviation.position,
                                 origins(trace)),
               trace);
      }
    }
    return std::move(mined.model);
  }

  void report_uses_after_destroy(const Model& model) {
    Monitor monitor = make_monitor(model);
    Translator translate(catalog_, monitor.alphabet());
    for (std::size_t trace = 0; trace < lives_.size(); ++trace) {
      const Steps steps = recording_.traces[trace];
      if (lives_[trace].size() == steps.size()) continue;
      report(explain_use_after_destroy(monitor, translate(steps), lives_[trace].size() - 1,
                                       origins(trace)),
             trace);
    }
  }

 private:
  static constexpr std::size_t kSound = ~std::size_t{0};

  Monitor make_monitor(Model model) const {
    model.protocol = name_;
    return Monitor(std::move(model));
  }

  OriginOf origins(std::size_t trace) const {
    return [this, trace](std::size_t position) {
      const CallSite& site = catalog_[catalog_[recording_.traces[trace][position]].site];
      return Origin{site.where, site.caller};
    };
  }

  /// Empty if none of the steps has values.
  std::vector<ValuationId> history_of(Steps steps, ValueTable& values) const {
    std::vector<ValuationId> history;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i] == kGapStep || catalog_[steps[i]].values.empty()) continue;
      history.resize(steps.size(), kNotSampled);
      history[i] = values.parse(catalog_[steps[i]].values, {});
    }
    return history;
  }

  void report(Finding finding, std::size_t trace) {
    finding.count = recording_.objects[trace];
    findings_.add(std::move(finding));
  }

  /// The trace up to its first fault, with a gap for each call that never returned. Notes the
  /// roles of its events.
  std::vector<StepId> fit_to_learn(std::size_t trace, Roles& roles) {
    const Steps life = lives_[trace];
    const Steps sound = life.first(std::min(life.size(), sound_until_[trace]));
    std::vector<StepId> steps(sound.begin(), sound.end());
    if (sound_until_[trace] != kSound) steps.push_back(kGapStep);
    for (StepId& id : steps) {
      if (id != kGapStep && !catalog_[id].finished) id = kGapStep;
      if (id == kGapStep || !noted_.insert(id).second) continue;
      const Step& step = catalog_[id];
      if (step.effect == Effect::kCreate) roles.creates.insert(step.event);
      if (step.effect == Effect::kDestroy) roles.destroys.insert(step.event);
      if (catalog_[step.site].pure) roles.pure.insert(step.event);
    }
    return steps;
  }

  const ProtocolRecording& recording_;
  const std::string& name_;
  const Catalog& catalog_;
  FindingList& findings_;
  std::vector<Steps> lives_;  ///< Each trace up to its destroy.
  std::vector<std::size_t> sound_until_;
  absl::flat_hash_set<StepId> noted_;
};

}  // namespace

std::optional<Model> analyze(const ProtocolRecording& recording, ProtocolId protocol,
                             const Catalog& catalog, std::span<const Model> enforced,
                             MiningOptions options, FindingList& findings) {
  Analysis analysis(recording, protocol, catalog, findings);
  for (const Model& model : enforced) analysis.enforce(model);
  // What an enforced model allows is no deviation, however rare.
  std::optional<Model> learned = analysis.learn(std::move(options), enforced.empty());
  analysis.report_uses_after_destroy(enforced.empty() ? learned.value_or(Model{})
                                                      : enforced.front());
  return learned;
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
