#pragma once

#include <chrono>

#include "collect/board.h"
#include "collect/serial_line.h"

namespace heddle {

/// A board that a daemon listens to. Its line may come and go.
class BoardFeed {
 public:
  /// Throws if the firmware or the line cannot be opened now.
  BoardFeed(LineOptions options, const std::shared_ptr<SliceSink>& sink);

  /// Returns whether bytes had come.
  bool poll();
  Board& board() { return board_; }

 private:
  LineOptions options_;
  std::shared_ptr<SliceSink> sink_;
  Board board_;
  std::optional<SerialLine> line_;
  std::chrono::steady_clock::time_point retry_at_;
  bool has_complained_ = false;
};

}  // namespace heddle
