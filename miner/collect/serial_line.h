#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/descriptor.h"

namespace heddle {

struct LineOptions {
  std::string firmware;  ///< The ELF file.
  std::string path;      ///< A serial device, a pipe or a capture; "-" is standard input.
  unsigned baud = 0;     ///< Or else a device keeps its rate.
};

/// Reads a board's bytes without waiting.
class SerialLine {
 public:
  /// A device is put into raw mode, with 8 bits and no parity.
  explicit SerialLine(const LineOptions& options);
  explicit SerialLine(Descriptor pipe) : file_(std::move(pipe)) {}

  /// Empty if none have come, and nothing at the end. Valid until the next call.
  std::optional<std::string_view> read();
  int descriptor() const { return file_.get(); }

 private:
  Descriptor file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
};

}  // namespace heddle
