#pragma once

#include <sys/types.h>

#include <list>

#include "collect/traced_process.h"

namespace heddle {

struct CollectionSummary {
  std::size_t processes = 0;
  std::uint64_t lost_events = 0;
  /// One sentence for each process that lost an unknown number of events.
  std::vector<std::string> troubles;
};

/// Listens for traced processes and drains them, all on the caller's thread.
class Collector {
 public:
  Collector(Catalog& catalog, SliceSink& sink);

  /// "NAME=value" for each variable that makes a program attach here, and lose nothing.
  std::vector<std::string> environment() const;

  /// Does one round of work, then sleeps if there was little, but not past `wake_on` becoming
  /// readable.
  void poll(int wake_on);

  /// Whether a process is attached or attaching.
  bool is_busy() const { return !attached_.empty() || !greeting_.empty(); }

  /// Cuts loose the processes that still run.
  CollectionSummary finish();

 private:
  struct Attached {
    pid_t pid;
    Descriptor exit_signal;
    std::unique_ptr<TracedProcess> process;
  };

  void accept_connections();
  bool read_hello(const Descriptor& connection);
  void attach(pid_t pid, const wire::Hello& hello, Descriptor file);
  void detach(Attached& attached, bool has_ended);

  Catalog& catalog_;
  SliceSink& sink_;
  std::string name_;
  wire::Secret secret_{};
  Descriptor listener_;
  std::vector<Descriptor> greeting_;
  std::list<Attached> attached_;
  std::chrono::microseconds pause_{0};
  CollectionSummary summary_;
};

}  // namespace heddle
