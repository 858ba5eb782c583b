#pragma once

#include "collect/slice.h"
#include "core/sequence_set.h"
#include "learn/mine.h"
#include "monitor/explain.h"

namespace heddle {

/// One protocol's traces to learn from, with their call sites. It needs no catalog, so it can be
/// handed to another thread, or stored.
class Material {
 public:
  /// What a step means.
  struct Mark {
    std::string event;
    std::string values;
    Origin origin;
    Effect effect;
    bool pure;
    std::string hash;  ///< Of the call's description.
  };

  StepId intern(const Mark& mark);
  /// `trace` is of this material's steps, and has one that is no gap.
  void add(Steps trace, std::uint64_t objects);
  bool has(Steps trace) const { return traces_.find(trace).has_value(); }

  /// Adds the traces of `other` that `is_wanted`, by their position.
  void add_from(
      const Material& other,
      const std::function<bool(std::size_t)>& is_wanted = [](std::size_t) { return true; });

  /// The same, each for as many objects as `weight` says, unless that is 0.
  void add_weighted(const Material& other, const std::function<std::uint64_t(std::size_t)>& weight);

  std::size_t size() const { return objects_.size(); }
  std::size_t length() const { return traces_.total_length(); }
  std::uint64_t object_count() const { return object_count_; }
  Steps operator[](std::size_t trace) const { return traces_[trace]; }
  std::uint64_t objects(std::size_t trace) const { return objects_[trace]; }
  const std::vector<Mark>& marks() const { return marks_; }

  /// For each mark its event, which is added to `alphabet`.
  std::vector<EventId> events_in(Alphabet& alphabet) const;
  Trace events_of(std::size_t trace, std::span<const EventId> events) const;

 private:
  std::vector<Mark> marks_;
  absl::flat_hash_map<std::string, StepId> mark_ids_;
  SequenceSet<StepId> traces_;
  std::vector<std::uint64_t> objects_;
  std::uint64_t object_count_ = 0;
};

/// Writes a catalog's steps into material. A call that never returned becomes a gap.
class Transcriber {
 public:
  explicit Transcriber(const Catalog& catalog) : catalog_(&catalog) {}

  /// The steps in terms of `material`; empty if all are gaps. Valid until the next call.
  Steps transcribe(Steps steps);
  Material take();

  Material material;

 private:
  const Catalog* catalog_;
  std::vector<std::optional<StepId>> marks_;
  std::vector<StepId> trace_;
};

/// Mines the material, and adds to `deviants` the objects that break the common habit.
Model study(const Material& material, const std::string& protocol, MiningOptions options,
            FindingList& deviants);

}  // namespace heddle
