#include "collect/serial_line.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>

#include "core/error.h"

namespace heddle {

SerialLine::SerialLine(const LineOptions& options)
    : file_(options.path == "-"
                ? dup(STDIN_FILENO)
                : open(options.path.c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
  const Location where{options.path};
  if (!file_) throw Error(where, "cannot open: {}", system_error_text());
  termios settings{};
  if (tcgetattr(file_.get(), &settings) != 0) return;
  cfmakeraw(&settings);
  settings.c_iflag &= ~static_cast<tcflag_t>(IXOFF);
  settings.c_cflag |= CLOCAL | CREAD;
  if (options.baud != 0 && cfsetspeed(&settings, options.baud) != 0)
    throw Error(where, "{} is not a standard baud rate", options.baud);
  if (tcsetattr(file_.get(), TCSANOW, &settings) != 0)
    throw Error(where, "cannot set the line up: {}", system_error_text());
}

std::optional<std::string_view> SerialLine::read() {
  // A pipe that has had no writer yet would read as ended, but does not poll as ready.
  pollfd ready{file_.get(), POLLIN};
  if (poll(&ready, 1, 0) <= 0) return "";
  const ssize_t got = ::read(file_.get(), buffer_.data(), buffer_.size());
  if (got > 0) return std::string_view(buffer_.data(), static_cast<std::size_t>(got));
  return got < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<std::string_view>("")
                                                        : std::nullopt;
}

}  // namespace heddle
