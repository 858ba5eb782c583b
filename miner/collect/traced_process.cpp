#include "collect/traced_process.h"

#include <absl/strings/str_split.h>

#include "core/text.h"

namespace heddle {

TracedProcess::TracedProcess(pid_t pid, Descriptor file, bool is_late,
                             std::shared_ptr<SliceSink> sink)
    : pid_(pid),
      sink_(std::move(sink)),
      file_(std::move(file)),
      sampling_(file_.header().sampling),
      sequencer_(file_),
      slicer_(*sink_, [this] { return read_sites(); }, is_late) {}

std::vector<SiteId> TracedProcess::read_sites() {
  std::vector<SiteId> sites;
  const std::string text = file_.read_new_catalog();
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::vector<SiteId>& added = sink_->catalog.add_module({line.data(), line.size()});
    sites.insert(sites.end(), added.begin(), added.end());
  }
  return sites;
}

void TracedProcess::note_trouble(std::string_view cause) {
  sink_->note_trouble(fmt::format("process {} was not traced in full: {}", pid_, cause));
}

template <class Work>
void TracedProcess::guard(Work work) {
  if (is_damaged_) return;
  try {
    work();
  } catch (const Error& error) {
    is_damaged_ = true;
    note_trouble(error.what());
  }
}

void TracedProcess::count_losses() {
  // No program could drop more between two looks.
  constexpr std::uint64_t kMostBelievable = std::uint64_t{1} << 48;
  std::atomic<std::uint64_t>& dropped = file_.header().dropped;
  const std::uint64_t lost = (dropped != 0 ? dropped.exchange(0) : 0) + sequencer_.take_missing();
  if (lost > kMostBelievable) throw Error("its header is damaged");
  if (lost > 0) sink_->count_lost(lost);
}

void TracedProcess::flush(bool revisit) {
  guard([&] {
    count_losses();
    slicer_.flush();
    if (revisit) slicer_.revisit();
  });
}

std::size_t TracedProcess::drain() {
  std::size_t taken = 0;
  guard([&] {
    if (file_.header().blind != 0) throw Error("it had too many call sites, or lost the collector");
    taken = sequencer_.drain(slicer_, Sequencer::Clock::now());
  });
  return taken;
}

/// A misuse often crashes inside the very call that commits it.
void TracedProcess::take_unfinished_calls() {
  const std::size_t rings = file_.update_rings();
  for (std::size_t number = 0; number < rings; ++number) {
    const wire::Ring& ring = file_.ring(number);
    const bool died_in_probe = ring.busy != 0;
    for (std::size_t i = std::min<std::size_t>(ring.depth, wire::kMaxOpenCalls); i-- > 0;) {
      wire::Record call{ring.open[i].object,
                        wire::with_outcome(ring.open[i].token, wire::code::kUnfinished)};
      if (call.object == wire::kNoObject || call.phase() != wire::Phase::kWhole) continue;
      if ((ring.open[i].traits & wire::trait::kNotSampled) != 0) continue;
      // The probe may already have written the call's record, and a lock may still be awaited.
      if (died_in_probe || (ring.open[i].traits & wire::trait::kLocks) != 0)
        call.word = wire::with_phase(call.word, wire::Phase::kBlur);
      slicer_.take(number, {&call, 1});
    }
  }
}

void TracedProcess::finish(Parting parting) {
  drain();
  guard([&] {
    if (parting == Parting::kHasEnded) {
      sequencer_.finish(slicer_);
      take_unfinished_calls();
      // Sites that never ran still tell which functions the program calls.
      read_sites();
    }
    count_losses();
    if (parting == Parting::kCutShort) throw Error("it was still running");
  });
  const bool exited_normally =
      parting == Parting::kHasEnded && !is_damaged_ && file_.header().running_copies == 0;
  is_damaged_ = false;
  guard([&] { slicer_.finish(exited_normally); });
  if (const std::uint32_t children = file_.header().lost_children; children > 0)
    note_trouble(counted(children, "fork") + " of it could not attach");
  file_.header().next_sampling = sink_->sampling();
}

}  // namespace heddle
