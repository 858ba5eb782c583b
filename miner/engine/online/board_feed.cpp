#include "engine/online/board_feed.h"

#include <filesystem>

namespace heddle {

BoardFeed::BoardFeed(LineOptions options, const std::shared_ptr<SliceSink>& sink)
    : options_(std::move(options)),
      sink_(sink),
      board_(read_firmware(options_.firmware), sink),
      line_(options_) {}

bool BoardFeed::poll() {
  constexpr std::uint64_t kMostStrayBytes = 8192;
  const auto now = std::chrono::steady_clock::now();
  if (!line_ && now >= retry_at_) {
    retry_at_ = now + std::chrono::seconds(1);
    try {
      line_.emplace(options_);
    } catch (const Error& error) {
      sink_->note_trouble(error.diagnostic());
    }
  }
  const std::optional<std::string_view> bytes = line_ ? line_->read() : "";
  // A file may grow, and a pipe get another writer. A device that was unplugged is opened again.
  if (std::error_code gone; !bytes && options_.path != "-" &&
                            !std::filesystem::is_regular_file(options_.path, gone) &&
                            !std::filesystem::is_fifo(options_.path, gone))
    line_.reset();
  if (!bytes || bytes->empty()) return false;
  board_.take(*bytes);
  const bool is_garbled = board_.stray_bytes_at_end() > kMostStrayBytes;
  if (!std::exchange(has_complained_, is_garbled) && is_garbled)
    sink_->note_trouble(fmt::format("what {} sends does not fit {}; is that what the board runs?",
                                    options_.path, options_.firmware));
  return true;
}

}  // namespace heddle
