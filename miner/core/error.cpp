#include "core/error.h"

#include <cerrno>
#include <system_error>

namespace heddle {

std::string Location::text() const {
  if (line == 0) return file;
  if (column == 0) return fmt::format("{}:{}", file, line);
  return fmt::format("{}:{}:{}", file, line, column);
}

std::string Error::diagnostic() const {
  return fmt::format("{}: error: {}", where_.file.empty() ? "heddle" : where_.text(), what());
}

std::string system_error_text() { return std::generic_category().message(errno); }

}  // namespace heddle
