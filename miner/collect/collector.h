#pragma once

#include <chrono>
#include <functional>
#include <list>

#include "collect/listener.h"
#include "collect/traced_process.h"

namespace heddle {

/// Attaches the processes that greet a listener and drains them, all on the caller's thread.
class Collector {
 public:
  /// Gives a service's sink for one more process.
  using SinkFor = std::function<std::shared_ptr<SliceSink>(const std::string& service)>;

  Collector(Listener& listener, SinkFor sink_for)
      : listener_(listener), sink_for_(std::move(sink_for)) {}

  /// Does one round of work, then sleeps if there was little, but not past `wake_on` becoming
  /// readable.
  void poll(int wake_on, bool may_sleep = true);
  /// See `Slicer::flush` and `Slicer::revisit`.
  void flush(bool revisit);

  /// Attaches those that have greeted, and finishes with those that have ended. It does not wait.
  void settle();

  /// Whether a process is attached or attaching.
  bool is_busy() const { return !attached_.empty() || listener_.awaits_greetings(); }

  /// Parts with the processes that still run.
  void finish(TracedProcess::Parting parting);

 private:
  struct Attached {
    Descriptor exit_signal;
    std::unique_ptr<TracedProcess> process;
  };

  void attach(Greeting greeting);
  /// Returns whether a process greeted.
  bool wait(int wake_on, std::chrono::nanoseconds pause);

  Listener& listener_;
  SinkFor sink_for_;
  std::list<Attached> attached_;
  std::chrono::microseconds pause_{0};
  unsigned stalls_ = 0;
};

/// Each traced process costs two descriptors.
void allow_many_descriptors();

}  // namespace heddle
