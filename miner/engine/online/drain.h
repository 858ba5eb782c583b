#pragma once

#include <list>
#include <map>

#include "collect/collector.h"
#include "engine/online/board_feed.h"
#include "engine/online/watch.h"

namespace heddle {

/// The loop that attaches, drains and judges. Everything in it runs on one thread.
class Drain {
 public:
  using Clock = std::chrono::steady_clock;

  Drain(Listener& listener, Keeper& keeper, std::vector<Model> checked);

  /// Its service is named after its ELF file. Call it before `run`.
  void add_board(const LineOptions& options);

  /// Returns when `stop` is readable and `should_stop` agrees, and has then passed everything on.
  void run(int stop, const std::function<bool()>& should_stop);

  /// How long an event may lately have waited to be judged. For any thread.
  double lag_seconds() const { return lag_seconds_; }

 private:
  std::shared_ptr<SliceSink> watch_for(const std::string& name);
  void exchange();

  Keeper& keeper_;
  std::vector<Model> checked_;
  Budget budget_;
  /// Each attached process holds its watch too. A service's latest one comes first.
  std::list<std::shared_ptr<Watch>> watches_;
  Collector collector_;
  std::list<BoardFeed> boards_;
  std::atomic<double> lag_seconds_;
};

}  // namespace heddle
