#pragma once

#include <filesystem>
#include <map>

#include "collect/slice.h"
#include "core/sequence_set.h"

namespace heddle {

/// One protocol's objects, with the call site of every event. Objects that did the same at the
/// same sites share their storage.
struct ProtocolRecording {
  static constexpr std::uint32_t kNothing = 0xFFFF'FFFF;

  SequenceSet<StepId> traces;
  std::vector<std::uint64_t> objects;                  ///< For each of `traces`.
  std::vector<std::uint32_t> by_serial;                ///< Each object's trace, oldest first.
  std::map<std::uint64_t, std::vector<Micros>> times;  ///< By serial.
  std::uint64_t object_count = 0;
  std::uint64_t event_count = 0;
};

/// Keeps all that the collector delivers.
class Recording final : public SliceSink {
 public:
  std::uint64_t begin(ProtocolId protocol) override;
  bool take(const Slice& slice) override;
  const SliceLimits& limits() const override { return limits_; }
  void count_lost(std::uint64_t events) override { lost_events += events; }
  void note_trouble(const std::string& sentence) override { troubles.push_back(sentence); }

  /// Null if the protocol had no event.
  const ProtocolRecording* of(ProtocolId protocol) const;

  std::uint64_t lost_events = 0;
  std::vector<std::string> troubles;

 private:
  SliceLimits limits_{.tombstones = std::size_t{1} << 18, .steps = kNowhere};
  std::vector<ProtocolRecording> protocols_;
};

/// The position of the destroy, if the object was used after it.
std::optional<std::size_t> find_use_after_destroy(std::span<const StepId> steps,
                                                  const Catalog& catalog);

/// Writes a `.traces` file: one line for each object, oldest first.
void write_traces(const Recording& all, ProtocolId protocol, const std::filesystem::path& path);

}  // namespace heddle
