#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace heddle {

/// A place in a file. Zero means that the line or column is not known.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;

  std::string text() const;
  bool operator==(const Location&) const = default;
};

/// The one exception that Heddle's libraries throw. Only `main` turns it into an exit status.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(Location where, fmt::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(fmt::format(cause, std::forward<Args>(args)...)),
        where_(std::move(where)) {}

  template <class... Args>
  explicit Error(fmt::format_string<Args...> cause, Args&&... args)
      : Error(Location{}, cause, std::forward<Args>(args)...) {}

  const Location& where() const { return where_; }

  /// "file:line: error: cause", as a compiler prints it.
  std::string diagnostic() const;

 private:
  Location where_;
};

/// The text of the current `errno`.
std::string system_error_text();

}  // namespace heddle
