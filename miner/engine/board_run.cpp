#include "engine/board_run.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <array>

#include "collect/board.h"
#include "core/child_process.h"
#include "core/signals.h"
#include "core/text.h"

namespace heddle {

RunResult listen_to_board(const LineOptions& options, const std::vector<std::string>& command,
                          const std::shared_ptr<SliceSink>& sink,
                          const std::function<void(std::string_view)>& tell) {
  Board board(read_firmware(options.firmware), sink);
  const Signals signals{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
  std::array<int, 2> ends{-1, -1};
  if (options.path.empty() && pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot make a pipe: {}", system_error_text());
  SerialLine line = options.path.empty() ? SerialLine(Descriptor(ends[0])) : SerialLine(options);
  pid_t child = 0;
  if (const Descriptor output(ends[1]); !command.empty())
    child = spawn(
        {.command = command, .output = output.get(), .signal_mask = &signals.original_mask()});

  RunResult result{.processes = 1};
  for (bool is_last = false;;) {
    const std::optional<std::string_view> bytes = line.read();
    const bool is_idle = !bytes || bytes->empty();
    if (!is_idle) board.take(*bytes);
    if (child == 0 && (!bytes || (is_last && is_idle))) break;
    if (is_idle) {
      // A capture that the command is still writing has an end that moves.
      std::array<pollfd, 2> watched{
          {{signals.descriptor(), POLLIN}, {bytes ? line.descriptor() : -1, POLLIN}}};
      poll(watched.data(), watched.size(), 20);
    }
    const auto signal = signals.next();
    if (!signal) continue;
    if (int status = 0; signal->ssi_signo == SIGCHLD) {
      if (child == 0 || waitpid(child, &status, WNOHANG) != child) continue;
      result.status = shell_status(status);
      child = 0;
      is_last = true;
    } else if (child == 0) {
      break;
    } else if (signal->ssi_code != SI_KERNEL) {
      kill(child, static_cast<int>(signal->ssi_signo));
    }
  }
  board.finish();

  if (board.events() == 0) {
    throw Error(Location{options.firmware}, "no events: {}",
                board.stray_bytes() == 0
                    ? "the board sent none; does it call heddle_drain?"
                    : fmt::format("none of the {} fit this file; is it what the board runs, and is "
                                  "the baud rate right?",
                                  counted(board.stray_bytes(), "byte")));
  }
  if (board.resets() > 0)
    tell(fmt::format("warning: {}; what the board had not yet sent is lost",
                     counted(board.resets(), "reset")));
  if (board.stray_bytes() > 0)
    tell(fmt::format("warning: {} of the line were no part of a sound frame",
                     counted(board.stray_bytes(), "byte")));
  if (board.stray_bytes_at_end() > 0)
    tell(fmt::format("warning: {} of those came last, and the events in them cannot be counted",
                     with_commas(board.stray_bytes_at_end())));
  return result;
}

}  // namespace heddle
