#pragma once

#include "collect/slicer.h"

namespace heddle {

/// One attached process, from its shared memory to its objects' traces.
class TracedProcess {
 public:
  TracedProcess(Descriptor file, bool forked, Catalog& catalog, SliceSink& sink);
  TracedProcess(const TracedProcess&) = delete;
  TracedProcess& operator=(const TracedProcess&) = delete;
  ~TracedProcess();

  /// Returns how many records it took. Damage to the shared memory ends this process's tracing.
  std::size_t drain();

  /// `has_ended` says that the program writes no more; otherwise it is cut loose.
  void finish(bool has_ended);

  /// Events that are known to be lost.
  std::uint64_t lost_events() const;

  /// Why an unknown number of events is missing too; empty if none is.
  const std::string& trouble() const { return trouble_; }

 private:
  std::vector<SiteId> read_sites();
  void take_unfinished_calls();
  template <class Work>
  void guard(Work work);

  Catalog& catalog_;
  SharedFile file_;
  Sequencer sequencer_;
  Slicer slicer_;
  std::string trouble_;
};

}  // namespace heddle
