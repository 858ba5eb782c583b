#pragma once

#include <absl/container/inlined_vector.h>

#include <span>

#include "collect/catalog.h"
#include "collect/shortcuts.h"

namespace heddle {

using Steps = std::span<const StepId>;
inline constexpr std::uint32_t kNowhere = 0xFFFF'FFFF;

/// What a sink remembers of one object between its slices. The slicer only stores it.
struct Bookmark {
  absl::InlinedVector<std::uint32_t, 2> beliefs;  ///< One for each model that judges it.
  std::uint32_t epoch = 0;                        ///< Of those models.
  std::uint32_t first_fault = kNowhere;
  std::uint32_t first_surprise = kNowhere;
  bool has_ended = false;
  bool was_cut = false;
  bool was_taken_whole = false;
};

/// What one object has done. Any step after a destroy is a misuse of the dead object.
struct Slice {
  enum class Stage : std::uint8_t {
    kGoesOn,
    kOverdue,  ///< The sink asked to see it again.
    kCut,      ///< After this only its first step and its latest ones are kept, with a gap between.
    kLast,
  };

  ProtocolId protocol;
  std::uint64_t serial;  ///< From `SliceSink::begin`.
  Steps steps;
  std::size_t seen;            ///< How many of them were in an earlier slice.
  std::uint32_t destroyed_at;  ///< Or `kNowhere`.
  Stage stage;
  Bookmark& bookmark;
  Times times;
  std::size_t counted;  ///< How many of the new steps `count_events` has told of.
};

struct SliceLimits {
  /// A use after destroy is noticed for this many further destroys in its process.
  std::size_t tombstones;
  /// At a flush, an object with more steps is cut.
  std::size_t steps;
  /// Each new object then pushes an older one out, which goes on as a fragment.
  bool is_full = false;
};

/// Where the traces of one or more processes go.
class SliceSink {
 public:
  virtual ~SliceSink() = default;

  /// Numbers a new object.
  virtual std::uint64_t begin(ProtocolId protocol) = 0;
  /// Returns whether it wants to see the object again soon, even if that does nothing more.
  virtual bool take(const Slice& slice) = 0;
  virtual const SliceLimits& limits() const = 0;

  virtual wire::Sampling sampling() const { return 1; }
  virtual void count_lost(std::uint64_t events) = 0;
  /// An unknown number of events is missing.
  virtual void note_trouble(const std::string& sentence) = 0;

  // Shortcuts. By default the sink judges nothing as it goes, and wants every object's last slice.

  /// The state of an object before its first step, or after its last slice.
  virtual Shortcuts::State state_of(ProtocolId /*protocol*/, const Bookmark* /*bookmark*/) {
    return shortcuts.unjudged();
  }
  /// Where a step leads. A destroy leads anywhere only if the object may also end there.
  virtual Shortcuts::State follow(Shortcuts::State /*from*/, StepId /*step*/) {
    return Shortcuts::kRefused;
  }
  /// In place of all slices, for an object whose every step took a shortcut.
  virtual void take_whole(ProtocolId /*protocol*/, Steps /*earlier*/,
                          std::span<const std::uint16_t> /*latest*/) {}
  virtual void count_events(ProtocolId /*protocol*/, std::uint64_t /*events*/) {}

  Shortcuts shortcuts;
  Catalog catalog;
};

}  // namespace heddle
