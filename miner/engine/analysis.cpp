#include "engine/analysis.h"

#include "engine/judge.h"
#include "learn/deadlines.h"

namespace heddle {
namespace {

void check_deadlines(const ProtocolRecording& objects, Judge& judge, FindingList& findings) {
  if (!judge.has_deadlines()) return;
  for (const auto& [serial, times] : objects.times) {
    const Steps life = objects.traces[objects.by_serial[serial]];
    std::uint32_t belief = 0;
    Timekeeper::Running running;
    const std::size_t of_order = judge.advance(life, 0, false, belief).size();
    for (const auto& [fault, count] :
         tally(judge.keep_time(times, 0, running).subspan(of_order), life)) {
      Finding finding = judge.explain(life, fault);
      finding.count = count;
      findings.add(std::move(finding));
    }
  }
}

void add_timed(const ProtocolRecording& objects, const Catalog& catalog, Observation& observation) {
  for (const auto& [serial, times] : objects.times) {
    Trace& events = observation.timed.emplace_back(TimedTrace{{}, times}).events;
    for (const StepId step : objects.traces[objects.by_serial[serial]])
      events.push_back(step == kGapStep || !catalog[step].finished
                           ? kGap
                           : observation.alphabet.intern(catalog[step].event));
  }
}

}  // namespace

Observation observe(const Recording& recording, ProtocolId protocol,
                    std::span<const Model> enforced, const MiningOptions& options,
                    FindingList& findings) {
  const Catalog& catalog = recording.catalog;
  const ProtocolRecording& objects = *recording.of(protocol);
  const auto report = [&](Finding finding, std::size_t trace, std::uint64_t count = 1) {
    finding.count = count * objects.objects[trace];
    findings.add(std::move(finding));
  };
  std::vector<Judge> judges;
  for (const Model& model : enforced) judges.emplace_back(catalog, protocol, model);
  for (const Judge& judge : judges) {
    if (!judge.changed_calls().empty()) options.note(warn_of_changes(judge.changed_calls()));
  }
  Transcriber sound(catalog);

  for (std::size_t trace = 0; trace < objects.traces.size(); ++trace) {
    Steps life = objects.traces[trace];
    if (const auto destroy = find_use_after_destroy(life, catalog)) life = life.first(*destroy + 1);
    std::size_t first_fault = find_orphans(life, 0, catalog).value_or(kNowhere);
    if (first_fault != kNowhere)
      report(Judge(catalog, protocol, {}).explain_orphans(life, first_fault), trace);
    for (Judge& judge : judges) {
      std::uint32_t belief = 0;
      for (const auto& [fault, count] : tally(judge.advance(life, 0, true, belief), life)) {
        report(judge.explain(life, fault), trace, count);
        if (fault.kind != FindingKind::kNovel) first_fault = std::min(first_fault, fault.position);
      }
    }
    std::vector<StepId> steps(life.begin(), life.end());
    if (first_fault != kNowhere) {
      steps.resize(first_fault);
      steps.push_back(kGapStep);
    }
    if (const Steps lesson = sound.transcribe(steps); !lesson.empty())
      sound.material.add(lesson, objects.objects[trace]);
  }

  for (Judge& judge : judges) check_deadlines(objects, judge, findings);

  const ProtocolInfo& info = catalog[protocol];
  Observation observation{info.name,
                          objects.event_count,
                          objects.object_count,
                          info.described,
                          info.matched,
                          enforced.empty() ? std::nullopt : std::optional(enforced.front()),
                          sound.take()};
  add_timed(objects, catalog, observation);
  return observation;
}

std::optional<Model> learn(const Observation& observation, const MiningOptions& options,
                           FindingList& findings) {
  if (observation.material.size() == 0) return std::nullopt;
  // What an enforced model allows is no deviation, however rare.
  FindingList ignored;
  Model model = study(observation.material, observation.protocol, options,
                      observation.checked ? ignored : findings);
  model.deadlines = mine_deadlines(observation.timed, observation.alphabet, model);
  return model;
}

void find_uses_after_destroy(const Recording& recording, ProtocolId protocol, const Model& model,
                             FindingList& findings) {
  const ProtocolRecording& objects = *recording.of(protocol);
  Judge judge(recording.catalog, protocol, model);
  for (std::size_t trace = 0; trace < objects.traces.size(); ++trace) {
    const auto destroy = find_use_after_destroy(objects.traces[trace], recording.catalog);
    if (!destroy) continue;
    Finding finding = judge.explain_use_after_destroy(objects.traces[trace], *destroy);
    finding.count = objects.objects[trace];
    findings.add(std::move(finding));
  }
}

}  // namespace heddle
