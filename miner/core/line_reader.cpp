#include "core/line_reader.h"

#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <utility>

#include "core/text.h"

namespace heddle {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{256} << 10;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

LineReader::LineReader(const std::string& path)
    : file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose),
      where_{path == "-" ? "<stdin>" : path} {
  if (!file_) throw Error(where_, "cannot open: {}", system_error_text());
  gzbuffer(file_.get(), kChunkBytes / 4);
}

void LineReader::refill() {
  const Location here{where_.file, where_.line + (goes_on_ ? 0 : 1)};
  if (end_ - begin_ > kMaxLineBytes)
    throw Error(here, "the line is longer than {} MiB", kMaxLineBytes >> 20);
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  buffer_.resize(std::max(buffer_.size(), end_ + kChunkBytes));

  const int got = gzread(file_.get(), buffer_.data() + end_, kChunkBytes);
  if (got > 0) {
    end_ += static_cast<std::size_t>(got);
    return;
  }
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw Error(Location{where_.file}, "cannot read: {}", system_error_text());
  if (status == Z_BUF_ERROR) throw Error(here, "the gzip file is cut short");
  if (status != Z_OK) throw Error(here, "the gzip file is damaged");
  exhausted_ = true;
}

std::string_view LineReader::peek() {
  constexpr std::size_t kHeadBytes = std::size_t{16} << 10;
  if (end_ == 0 && !exhausted_) refill();
  std::string_view head(buffer_.data() + begin_, std::min(end_ - begin_, kHeadBytes));
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  return head;
}

std::optional<std::string_view> LineReader::take(bool may_split) {
  std::size_t length = 0;
  bool is_split = false;
  for (;;) {
    const std::string_view pending(buffer_.data() + begin_, end_ - begin_);
    const std::size_t stop = pending.find('\n', length);
    length = std::min(stop, pending.size());
    if (stop != std::string_view::npos) break;
    if (exhausted_) {
      if (length == 0 && !goes_on_) return std::nullopt;
      break;
    }
    if (const std::size_t blank = may_split && length > kChunkBytes
                                      ? pending.substr(length - kChunkBytes).find_last_of(" \t")
                                      : stop;
        blank != stop) {
      length -= kChunkBytes - blank;
      is_split = true;
      break;
    }
    refill();
  }
  std::string_view line(buffer_.data() + begin_, length);
  begin_ = std::min(begin_ + length + 1, end_);
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (!std::exchange(goes_on_, is_split) && ++where_.line == 1) {
    // Another encoding or a lone CR would otherwise be misread in silence.
    require_utf8(line.substr(0, std::min(line.find(' '), line.size())), where_);
    if (trim(line).find('\r') != std::string_view::npos) {
      throw Error(where_, "lines end in a bare carriage return; save the file with LF or CRLF");
    }
    if (trim(line).find('\0') != std::string_view::npos) {
      throw Error(where_, "this is not UTF-8 text; save the file as UTF-8");
    }
  }
  return line;
}

std::string read_text(const std::string& path, std::size_t max_bytes) {
  LineReader reader(path);
  std::string text;
  while (const auto line = reader.next_part()) {
    if (text.size() + line->size() > max_bytes) {
      throw Error(reader.where(), "the file is larger than {} MiB", max_bytes >> 20);
    }
    // Untouched room is free, and copying so much again and again is not.
    if (text.size() > max_bytes / 16) text.reserve(max_bytes + 1);
    text.append(*line).push_back(reader.line_goes_on() ? ' ' : '\n');
  }
  return text;
}

}  // namespace heddle
