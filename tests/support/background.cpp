#include "support/background.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <thread>

#include "core/child_process.h"
#include "core/error.h"

namespace heddle::testing {

Background::Background(const Scratch& scratch, const std::string& command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("no socket pair");
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  pid_ = spawn({.command = scratch.shell("exec env " + command),
                .input = theirs.get(),
                .output = theirs.get()});
}

Background::~Background() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Background::write_line(const std::string& line) const {
  if (send(socket_.get(), (line + '\n').data(), line.size() + 1, MSG_NOSIGNAL) < 0)
    throw Error("the command has ended");
}

std::string Background::read_line() const {
  std::string line;
  for (char c = 0; read(socket_.get(), &c, 1) == 1; line += c) {
    if (c == '\n') return line;
  }
  throw Error("the command has ended: {}", line);
}

int Background::stop(int signal) {
  shutdown(socket_.get(), SHUT_WR);
  kill(pid_, signal);
  return wait_for(std::exchange(pid_, 0));
}

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  for (const auto deadline = std::chrono::steady_clock::now() + 90s;
       std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(20ms)) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace heddle::testing
