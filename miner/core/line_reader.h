#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

struct gzFile_s;

namespace heddle {

/// Streams the lines of a UTF-8 file, gzipped or not, without its BOM or line ends.
/// The path "-" is standard input.
class LineReader {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

  explicit LineReader(const std::string& path);

  /// The next line, valid until the next call.
  std::optional<std::string_view> next() { return take(false); }

  /// The same, but a long line comes in parts that end at blanks, and may be of any length.
  std::optional<std::string_view> next_part() { return take(true); }
  bool line_goes_on() const { return goes_on_; }

  /// The first lines, or the start of the first, without using them up.
  std::string_view peek();

  /// The line that `next` returned last.
  const Location& where() const { return where_; }

 private:
  void refill();
  std::optional<std::string_view> take(bool may_split);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  Location where_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool exhausted_ = false;
  bool goes_on_ = false;
};

/// A whole text file, with "\n" line ends. Throws if it is larger than `max_bytes`.
std::string read_text(const std::string& path, std::size_t max_bytes);

}  // namespace heddle
