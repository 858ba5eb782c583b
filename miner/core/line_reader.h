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
  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 30;

  explicit LineReader(const std::string& path);

  /// The next line, valid until the next call.
  std::optional<std::string_view> next();

  /// The line that `next` returned last.
  const Location& where() const { return where_; }

 private:
  void refill();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  Location where_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool exhausted_ = false;
};

/// A whole text file, with "\n" line ends. Throws if it is larger than `max_bytes`.
std::string read_text(const std::string& path, std::size_t max_bytes);

}  // namespace heddle
