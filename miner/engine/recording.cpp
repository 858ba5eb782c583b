#include "engine/recording.h"

#include "core/output_file.h"
#include "traces/trace_file.h"

namespace heddle {
namespace {

/// A call that never returned has no event, so the gap after it stands for it. One on a dead
/// object is written all the same, since that is the misuse.
void format_steps(std::span<const StepId> steps, Times times, const Catalog& catalog,
                  std::string& line) {
  line.clear();
  bool destroyed = false;
  bool after_gap = false;
  Micros now = kNoTime;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const StepId id = steps[i];
    const bool is_gap = id == kGapStep || (!catalog[id].finished && !destroyed);
    if (std::exchange(after_gap, is_gap) && is_gap) continue;
    if (!times.empty() && times[i] > now)
      line += fmt::format("@{} ", spell_duration(now = times[i], ""));
    line += is_gap ? kGapName : std::string_view(catalog[id].event);
    if (!is_gap && !catalog[id].values.empty()) line += '{' + catalog[id].values + '}';
    line += ' ';
    destroyed = destroyed || (!is_gap && catalog[id].effect == Effect::kDestroy);
  }
  line.back() = '\n';
}

}  // namespace

std::uint64_t Recording::begin(ProtocolId protocol) {
  if (index(protocol) >= protocols_.size()) protocols_.resize(index(protocol) + 1);
  std::vector<std::uint32_t>& by_serial = protocols_[index(protocol)].by_serial;
  by_serial.push_back(ProtocolRecording::kNothing);
  return by_serial.size() - 1;
}

bool Recording::take(const Slice& slice) {
  if (slice.steps.empty() || (slice.steps.size() == 1 && slice.steps[0] == kGapStep)) return false;
  ProtocolRecording& recording = protocols_[index(slice.protocol)];
  const auto [trace, is_new] = recording.traces.insert(slice.steps);
  if (is_new) recording.objects.push_back(0);
  ++recording.objects[trace];
  recording.by_serial[slice.serial] = trace;
  if (!slice.times.empty())
    recording.times[slice.serial].assign(slice.times.begin(), slice.times.end());
  ++recording.object_count;
  recording.event_count +=
      slice.steps.size() -
      static_cast<std::size_t>(std::count(slice.steps.begin(), slice.steps.end(), kGapStep));
  return false;
}

const ProtocolRecording* Recording::of(ProtocolId protocol) const {
  const bool has_events =
      index(protocol) < protocols_.size() && protocols_[index(protocol)].event_count > 0;
  return has_events ? &protocols_[index(protocol)] : nullptr;
}

std::optional<std::size_t> find_use_after_destroy(std::span<const StepId> steps,
                                                  const Catalog& catalog) {
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    if (steps[i] != kGapStep && catalog[steps[i]].effect == Effect::kDestroy) return i;
  }
  return std::nullopt;
}

void write_traces(const Recording& all, ProtocolId protocol, const std::filesystem::path& path) {
  const Catalog& catalog = all.catalog;
  const ProtocolRecording& recording = *all.of(protocol);
  OutputFile file(path);
  file.write(kTraceFileHeader);
  for (const auto& [call, hash] : catalog[protocol].hashes)
    file.write(fmt::format("{}{} {}\n", kHashPrefix, call, hash));
  std::string line;
  std::uint32_t formatted = ProtocolRecording::kNothing;
  for (std::size_t serial = 0; serial < recording.by_serial.size(); ++serial) {
    const std::uint32_t trace = recording.by_serial[serial];
    if (trace == ProtocolRecording::kNothing) continue;
    const auto times = recording.times.find(serial);
    if (std::exchange(formatted, trace) != trace || !recording.times.empty())
      format_steps(recording.traces[trace],
                   times != recording.times.end() ? times->second : Times(), catalog, line);
    file.write(line);
  }
  file.commit();
}

}  // namespace heddle
