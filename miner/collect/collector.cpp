#include "collect/collector.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include <cstring>
#include <random>

namespace heddle {
namespace {

using namespace std::chrono_literals;

/// Reading a ring while its writer is a few records ahead slows the writer severalfold, so the
/// collector sleeps unless it found a batch this large.
constexpr std::size_t kWorthwhileBatch = 8192;
constexpr auto kShortestPause = 20us;
constexpr auto kLongestPause = 2000us;

std::string random_hex() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// An abstract name needs no cleaning up and is reachable after `chroot` or `setuid`. Anyone can
/// connect to it, hence the secret.
Descriptor listen_on(const std::string& name) {
  Descriptor listener(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  sockaddr_un address{AF_UNIX, {}};
  name.copy(&address.sun_path[1], name.size());
  const auto bytes = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name.size());
  if (!listener || bind(listener.get(), reinterpret_cast<sockaddr*>(&address), bytes) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    throw Error("cannot listen for traced programs: {}", system_error_text());
  }
  return listener;
}

}  // namespace

Collector::Collector(Catalog& catalog, SliceSink& sink)
    : catalog_(catalog), sink_(sink), name_("heddle-" + random_hex()), listener_(listen_on(name_)) {
  random_hex().copy(secret_.data(), secret_.size() - 1);
}

std::vector<std::string> Collector::environment() const {
  return {fmt::format("{}=@{}", wire::kSocketVariable, name_),
          fmt::format("{}={}", wire::kRunVariable, secret_.data())};
}

void Collector::poll(int wake_on) {
  std::size_t taken = 0;
  for (Attached& attached : attached_) taken += attached.process->drain();
  pause_ = taken > 0 ? kShortestPause : std::clamp(2 * pause_, kShortestPause, kLongestPause);

  std::vector<pollfd> watched;
  for (const Attached& attached : attached_)
    watched.push_back({attached.exit_signal.get(), POLLIN});
  for (const Descriptor& connection : greeting_) watched.push_back({connection.get(), POLLIN});
  watched.push_back({wake_on, POLLIN});
  watched.push_back({listener_.get(), POLLIN});
  const timespec timeout{0,
                         taken >= kWorthwhileBatch ? 0 : std::chrono::nanoseconds(pause_).count()};
  if (ppoll(watched.data(), watched.size(), &timeout, nullptr) <= 0) return;

  auto event = watched.begin();
  attached_.remove_if([&](Attached& attached) {
    if ((event++)->revents == 0) return false;
    detach(attached, true);
    return true;
  });
  accept_connections();
}

void Collector::accept_connections() {
  std::erase_if(greeting_, [&](const Descriptor& connection) { return read_hello(connection); });
  while (Descriptor connection{
      accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)}) {
    if (!read_hello(connection)) greeting_.push_back(std::move(connection));
  }
  if (errno == EMFILE || errno == ENFILE) throw Error("too many traced processes run at once");
}

/// False if it has yet to arrive.
bool Collector::read_hello(const Descriptor& connection) {
  wire::Hello hello{};
  iovec body{&hello, sizeof hello};
  alignas(cmsghdr) std::array<char, CMSG_LEN(sizeof(int))> control{};
  msghdr message{.msg_iov = &body,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  const ssize_t got = recvmsg(connection.get(), &message, MSG_CMSG_CLOEXEC);
  if (got < 0) return errno != EAGAIN;

  int fd = -1;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&message); rights && rights->cmsg_type == SCM_RIGHTS) {
    std::memcpy(&fd, CMSG_DATA(rights), sizeof fd);
  }
  Descriptor file(fd);
  ucred peer{};
  socklen_t bytes = sizeof peer;
  getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &bytes);
  // An empty connection is a waiting program that asks whether we still live.
  if (got > 0 && hello.secret == secret_) attach(peer.pid, hello, std::move(file));
  return true;
}

void Collector::attach(pid_t pid, const wire::Hello& hello, Descriptor file) {
  // A second hello from one process means that `exec` has ended the first program.
  attached_.remove_if([&](Attached& attached) {
    if (attached.pid == pid) detach(attached, true);
    return attached.pid == pid;
  });
  ++summary_.processes;
  try {
    if (hello.version != wire::kVersion) throw Error("another version of Heddle built it");
    if (hello.error != 0) {
      throw Error("it could not make its shared memory: {}",
                  std::generic_category().message(hello.error));
    }
    auto process =
        std::make_unique<TracedProcess>(std::move(file), hello.forked != 0, catalog_, sink_);
    Descriptor exit_signal(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
    const bool has_ended = !exit_signal && (errno == ESRCH || errno == EINVAL);
    Attached attached{pid, std::move(exit_signal), std::move(process)};
    if (attached.exit_signal) {
      attached_.push_back(std::move(attached));
    } else {
      detach(attached, has_ended);
    }
  } catch (const Error& error) {
    summary_.troubles.push_back(fmt::format("process {} was not traced: {}", pid, error.what()));
  }
}

void Collector::detach(Attached& attached, bool has_ended) {
  TracedProcess& process = *attached.process;
  process.finish(has_ended);
  summary_.lost_events += process.lost_events();
  if (!process.trouble().empty()) {
    summary_.troubles.push_back(
        fmt::format("process {} was not traced in full: {}", attached.pid, process.trouble()));
  }
}

CollectionSummary Collector::finish() {
  accept_connections();
  poll(-1);
  listener_ = Descriptor();
  for (Attached& attached : attached_) detach(attached, false);
  attached_.clear();
  return summary_;
}

}  // namespace heddle
