#pragma once

#include <absl/container/inlined_vector.h>

#include <span>

#include "collect/catalog.h"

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

  Catalog catalog;
};

}  // namespace heddle
