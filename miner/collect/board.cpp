#include "collect/board.h"

#include <heddle/frame.h>

#include <array>
#include <cstring>

namespace heddle {
namespace {

constexpr std::uint32_t kMostSites = 1U << HEDDLE_MANNER_SHIFT;

}  // namespace

Board::Board(const Firmware& firmware, std::shared_ptr<SliceSink> sink) : sink_(std::move(sink)) {
  try {
    for (const Firmware::Module& module : firmware.modules) {
      const std::vector<SiteId>& ids = sink_->catalog.add_module(module.catalog);
      const std::size_t end = module.first_site + ids.size();
      if (end > kMostSites)
        throw Error("it has more than {} call sites, or its linker script moves {} from address 0",
                    kMostSites, wire::kSitesSection);
      sites_.resize(std::max(sites_.size(), end));
      site_ids_.resize(sites_.size());
      for (std::uint32_t i = 0; i < ids.size(); ++i) {
        sites_[module.first_site + i] = {&sink_->catalog[ids[i]], heddle_salt(module.seed, i)};
        site_ids_[module.first_site + i] = ids[i];
      }
    }
  } catch (const Error& error) {
    throw Error(Location{firmware.path}, "{}", error.what());
  }
  restart();
}

void Board::restart() {
  if (slicer_) slicer_->finish(false);
  slicer_.emplace(*sink_, [this] { return site_ids_; }, false);
  slicer_->is_board = true;
}

bool Board::decode(std::span<const std::uint32_t> words) {
  records_.clear();
  frame_events_ = 0;
  frame_time_ = time_;
  std::uint32_t sum = 0;
  std::size_t at = 2;
  const std::size_t end = words.size() - 1;
  const auto next = [&](std::uint32_t salt = 0) {
    const std::uint32_t word = words[std::min(at++, end)];
    sum = heddle_digest(sum, word, salt);
    return word;
  };
  for (; at < end; ++frame_events_) {
    const std::uint32_t number = words[at] % kMostSites;
    if (number >= sites_.size() || sites_[number].meaning == nullptr) return false;
    const CallSite& site = *sites_[number].meaning;
    const std::uint32_t word = next(sites_[number].salt);
    const std::uint32_t ticks = word >> HEDDLE_TICKS_SHIFT;
    frame_time_ += ticks == HEDDLE_MANY_TICKS ? next() : ticks;
    const std::uint64_t object = site.is_global ? 0 : next();
    std::uint64_t codes = (word >> HEDDLE_OUTCOME_SHIFT) & 0xFF;
    if (site.labels && site.outcomes) {
      codes |= (next() & 0xFF) << wire::kLabelShift;
    } else if (site.labels) {
      codes = codes == wire::code::kThrow ? codes | wire::code::kOther << wire::kLabelShift
                                          : codes << wire::kLabelShift;
    }

    const std::uint32_t manner = (word >> HEDDLE_MANNER_SHIFT) & 3;
    const std::uint64_t step = codes | std::uint64_t{number + 1} << wire::kSiteShift;
    const wire::Record blur{object, wire::with_phase(step, wire::Phase::kBlur)};
    if (manner >= HEDDLE_OVERLAPPED) records_.push_back(blur);
    if (manner == HEDDLE_BLURRED) continue;
    if (site.tick) records_.push_back({object, wire::kValueBits | frame_time_});
    records_.push_back(
        {object, step | (manner == HEDDLE_INNER ? std::uint64_t{1} << wire::kInnerShift : 0)});
    if (manner == HEDDLE_OVERLAPPED) records_.push_back(blur);
  }
  return at == end && heddle_digest(heddle_digest(sum, words[0], 0), words[1], 0) == words[end];
}

void Board::deliver(std::span<const std::uint32_t> words) {
  const std::uint32_t number = words[1];
  const auto previous = static_cast<std::uint16_t>(words[0] >> 16);
  if (number != next_number_ || previous != previous_) {
    // A number that has gone back means a reset, though its first frames may be missing.
    const bool was_reset =
        has_heard_ && (static_cast<std::int32_t>(number - next_number_) < 0 || number == 0);
    if (was_reset) {
      ++resets_;
      restart();
    }
    if (number != 0) slicer_->lose_everywhere();
    sink_->count_lost(was_reset ? number : number - next_number_);
  }
  slicer_->take(0, records_);
  has_heard_ = true;
  events_ += frame_events_;
  next_number_ = number + frame_events_;
  previous_ = static_cast<std::uint16_t>(words.back());
  time_ = frame_time_;
  stray_bytes_at_end_ = 0;
}

std::size_t Board::take_frames(std::string_view bytes, bool is_all) {
  std::array<std::uint32_t, HEDDLE_FRAME_WORDS> words{};
  std::size_t at = 0;
  while (at < bytes.size()) {
    const std::size_t count =
        at + 1 < bytes.size() ? static_cast<std::uint8_t>(bytes[at + 1]) + 3U : 3;
    if (static_cast<std::uint8_t>(bytes[at]) == HEDDLE_FRAME_MARK && count <= words.size()) {
      const bool is_whole = at + 4 * count <= bytes.size();
      if (!is_whole && !is_all) break;
      if (is_whole) std::memcpy(words.data(), &bytes[at], 4 * count);
      if (is_whole && decode({words.data(), count})) {
        deliver({words.data(), count});
        at += 4 * count;
        continue;
      }
    }
    ++at;
    ++stray_bytes_;
    ++stray_bytes_at_end_;
  }
  return at;
}

void Board::take(std::string_view bytes) {
  pending_.append(bytes);
  pending_.erase(0, take_frames(pending_, false));
}

void Board::flush(bool revisit) {
  slicer_->flush();
  if (revisit) slicer_->revisit();
}

void Board::finish() {
  pending_.erase(0, take_frames(pending_, true));
  restart();
}

}  // namespace heddle
