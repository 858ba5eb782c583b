#pragma once

#include <memory>

#include "collect/firmware.h"
#include "collect/slicer.h"

namespace heddle {

/// One board, from the bytes of its line to its objects' traces. Only whole frames count. Wherever
/// one is missing every trace gets a gap, and at a reset they all end in one.
class Board {
 public:
  Board(const Firmware& firmware, std::shared_ptr<SliceSink> sink);

  void take(std::string_view bytes);
  void flush(bool revisit);
  void finish();

  std::uint64_t events() const { return events_; }
  std::uint64_t resets() const { return resets_; }
  /// That were no part of a frame: in all, and since the last one.
  std::uint64_t stray_bytes() const { return stray_bytes_; }
  std::uint64_t stray_bytes_at_end() const { return stray_bytes_at_end_; }

 private:
  struct Site {
    const CallSite* meaning = nullptr;
    std::uint32_t salt = 0;
  };

  /// Returns how many bytes it is done with.
  std::size_t take_frames(std::string_view bytes, bool is_all);
  /// Into `records_`. False unless the words are a frame of this firmware.
  bool decode(std::span<const std::uint32_t> words);
  void deliver(std::span<const std::uint32_t> words);
  void restart();

  std::shared_ptr<SliceSink> sink_;
  std::vector<Site> sites_;
  std::vector<SiteId> site_ids_;
  std::optional<Slicer> slicer_;
  std::string pending_;

  std::vector<wire::Record> records_;
  std::uint32_t frame_events_ = 0;
  std::uint32_t frame_time_ = 0;

  std::uint32_t time_ = 0;
  std::uint32_t next_number_ = 0;
  std::uint16_t previous_ = 0;
  bool has_heard_ = false;
  std::uint64_t events_ = 0;
  std::uint64_t resets_ = 0;
  std::uint64_t stray_bytes_ = 0;
  std::uint64_t stray_bytes_at_end_ = 0;
};

}  // namespace heddle
