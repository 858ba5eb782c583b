#include "engine/analysis.h"

namespace heddle {

std::optional<Model> analyze(const Recording& recording, ProtocolId protocol,
                             std::span<const Model> enforced, const MiningOptions& options,
                             FindingList& findings) {
  const Catalog& catalog = recording.catalog;
  const ProtocolRecording& objects = *recording.of(protocol);
  const auto report = [&](Finding finding, std::size_t trace) {
    finding.count = objects.objects[trace];
    findings.add(std::move(finding));
  };
  std::vector<Judge> judges;
  for (const Model& model : enforced) judges.emplace_back(catalog, protocol, model);
  for (const Judge& judge : judges) {
    if (!judge.changed_calls().empty()) options.note(warn_of_changes(judge.changed_calls()));
  }
  Transcriber sound(catalog);
  std::vector<std::pair<std::size_t, std::size_t>> used_after_destroy;
  for (std::size_t trace = 0; trace < objects.traces.size(); ++trace) {
    Steps life = objects.traces[trace];
    if (const auto destroy = find_use_after_destroy(life, catalog)) {
      used_after_destroy.emplace_back(trace, *destroy);
      life = life.first(*destroy + 1);
    }
    std::size_t first_fault = find_orphans(life, 0, catalog).value_or(kNowhere);
    if (first_fault != kNowhere)
      report(Judge(catalog, protocol, {}).explain_orphans(life, first_fault), trace);
    for (Judge& judge : judges) {
      std::uint32_t belief = 0;
      for (const Fault& fault : judge.advance(life, 0, true, belief)) {
        report(judge.explain(life, fault), trace);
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

  std::optional<Model> learned;
  // What an enforced model allows is no deviation, however rare.
  FindingList ignored;
  if (sound.material.size() > 0)
    learned = study(sound.material, catalog[protocol].name, options,
                    enforced.empty() ? findings : ignored);
  if (judges.empty()) judges.emplace_back(catalog, protocol, learned.value_or(Model()));
  for (const auto& [trace, destroy] : used_after_destroy)
    report(judges.front().explain_use_after_destroy(objects.traces[trace], destroy), trace);
  return learned;
}

}  // namespace heddle
