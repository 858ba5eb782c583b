#include "collect/traced_process.h"

#include <absl/strings/str_split.h>

#include "core/text.h"

namespace heddle {

TracedProcess::TracedProcess(Descriptor file, bool forked, Catalog& catalog, SliceSink& sink)
    : catalog_(catalog),
      file_(std::move(file)),
      sequencer_(file_),
      slicer_(catalog, sink, [this] { return read_sites(); }, forked) {}

TracedProcess::~TracedProcess() { file_.header().closed = 1; }

std::vector<SiteId> TracedProcess::read_sites() {
  std::vector<SiteId> sites;
  const std::string text = file_.read_new_catalog();
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::vector<SiteId>& added = catalog_.add_module({line.data(), line.size()});
    sites.insert(sites.end(), added.begin(), added.end());
  }
  return sites;
}

template <class Work>
void TracedProcess::guard(Work work) {
  if (!trouble_.empty()) return;
  try {
    work();
  } catch (const Error& error) {
    trouble_ = error.what();
    file_.header().closed = 1;
  }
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
      // The probe may already have written the call's record.
      if (died_in_probe) call.word = wire::with_phase(call.word, wire::Phase::kBlur);
      slicer_.take(number, {&call, 1});
    }
  }
}

void TracedProcess::finish(bool has_ended) {
  drain();
  guard([&] {
    if (!has_ended) throw Error("it was still running");
    sequencer_.finish(slicer_);
    take_unfinished_calls();
    // Sites that never ran still tell which functions the program calls.
    read_sites();
  });
  slicer_.finish(trouble_.empty() && file_.header().running_copies == 0);
  if (const std::uint32_t children = file_.header().lost_children; children > 0) {
    trouble_ = fmt::format("{} of it could not attach", counted(children, "fork"));
  }
}

std::uint64_t TracedProcess::lost_events() const {
  return file_.header().dropped + sequencer_.missing();
}

}  // namespace heddle
