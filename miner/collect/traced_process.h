#pragma once

#include <sys/types.h>

#include <memory>

#include "collect/slicer.h"

namespace heddle {

/// One attached process, from its shared memory to its objects' traces. Damage to that memory ends
/// the tracing of this file, and nothing else.
class TracedProcess {
 public:
  enum class Parting : std::uint8_t {
    kHasEnded,
    kLetGo,     ///< It goes on, and counts what it does until it is attached again.
    kCutShort,  ///< It goes on, unseen.
  };

  TracedProcess(pid_t pid, Descriptor file, bool is_late, std::shared_ptr<SliceSink> sink);
  TracedProcess(const TracedProcess&) = delete;
  TracedProcess& operator=(const TracedProcess&) = delete;
  ~TracedProcess() { file_.close(); }

  bool accept() { return file_.accept(); }
  /// Returns how many records it took.
  std::size_t drain();
  bool has_written_since() const { return sequencer_.has_grown(); }
  void flush(bool revisit);
  /// Whether it is damaged, or samples otherwise than its sink now wants.
  bool should_start_over() const { return is_damaged_ || sampling_ != sink_->sampling(); }
  void finish(Parting parting);

  pid_t pid() const { return pid_; }

 private:
  std::vector<SiteId> read_sites();
  void take_unfinished_calls();
  void count_losses();
  void note_trouble(std::string_view cause);
  template <class Work>
  void guard(Work work);

  pid_t pid_;
  std::shared_ptr<SliceSink> sink_;
  SharedFile file_;
  wire::Sampling sampling_;
  Sequencer sequencer_;
  Slicer slicer_;
  bool is_damaged_ = false;
};

}  // namespace heddle
