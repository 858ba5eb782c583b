#include "collect/listener.h"

#include <grp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cstring>
#include <filesystem>
#include <random>

#include "core/error.h"

namespace heddle {
namespace {

/// A program greets as it connects, so a connection that stays silent is not one.
constexpr std::size_t kMostSilent = 1024;

std::string random_hex() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Descriptor make_socket() {
  return Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

/// Calls `bind` or `connect`. A name that begins with '@' is abstract.
bool reach(int (*call)(int, const sockaddr*, socklen_t), const Descriptor& socket,
           const std::string& name) {
  sockaddr_un address{AF_UNIX, {}};
  if (name.size() >= sizeof address.sun_path)
    throw Error(Location{name}, "a socket's path has at most {} bytes",
                sizeof address.sun_path - 1);
  name.copy(address.sun_path, name.size());
  if (name.starts_with('@')) address.sun_path[0] = '\0';
  return call(socket.get(), reinterpret_cast<sockaddr*>(&address),
              static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size())) == 0;
}

void remove_if_stale(const std::string& path) {
  if (!std::filesystem::is_socket(path)) return;
  if (reach(connect, make_socket(), path) || errno != ECONNREFUSED)
    throw Error(Location{path}, "another program listens here");
  unlink(path.c_str());
}

}  // namespace

// An abstract name needs no cleaning up and is reachable after `chroot` or `setuid`. Anyone can
// connect to it, hence the secret.
Listener::Listener() : name_("@heddle-" + random_hex()), socket_(make_socket()) {
  random_hex().copy(secret_.data(), secret_.size() - 1);
  if (!reach(bind, socket_, name_) || listen(socket_.get(), SOMAXCONN) != 0)
    throw Error("cannot listen for traced programs: {}", system_error_text());
}

Listener::Listener(const std::string& path, const std::string& group)
    : name_(path), socket_(make_socket()) {
  if (path.starts_with('@'))
    throw Error(Location{path}, "anyone could connect to an abstract socket; give a path");
  const struct group* const members = group.empty() ? nullptr : getgrnam(group.c_str());
  if (!group.empty() && members == nullptr) throw Error("there is no group '{}'", group);
  remove_if_stale(path);
  // No one can connect before `listen`, so the mode is in place in time.
  if (!reach(bind, socket_, path) ||
      (members != nullptr && chown(path.c_str(), -1, members->gr_gid) != 0) ||
      chmod(path.c_str(), members != nullptr ? 0660 : 0600) != 0 ||
      listen(socket_.get(), SOMAXCONN) != 0) {
    throw Error(Location{path}, "cannot listen for traced programs: {}", system_error_text());
  }
}

Listener::~Listener() {
  if (!name_.starts_with('@')) unlink(name_.c_str());
}

std::vector<std::string> Listener::environment() const {
  return {fmt::format("{}={}", wire::kSocketVariable, name_),
          fmt::format("{}={}", wire::kRunVariable, secret_.data())};
}

std::vector<int> Listener::descriptors() const {
  std::vector<int> all{socket_.get()};
  for (const Descriptor& connection : silent_) all.push_back(connection.get());
  return all;
}

std::vector<Greeting> Listener::take_greetings() {
  // Each greeting holds a descriptor, and draining waits meanwhile.
  constexpr int kMostAtOnce = 256;
  std::vector<Greeting> greetings;
  std::erase_if(silent_,
                [&](const Descriptor& connection) { return read_hello(connection, greetings); });
  for (int i = 0; i < kMostAtOnce; ++i) {
    Descriptor connection(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    // A command would wait for ever. A daemon's programs do not.
    if (!connection && (errno == EMFILE || errno == ENFILE) && name_.starts_with('@'))
      throw Error("too many traced processes run at once");
    if (!connection) break;
    if (!read_hello(connection, greetings)) silent_.push_back(std::move(connection));
  }
  if (silent_.size() > kMostSilent) silent_.erase(silent_.begin(), silent_.end() - kMostSilent);
  return greetings;
}

/// False if it has yet to arrive.
bool Listener::read_hello(const Descriptor& connection, std::vector<Greeting>& greetings) const {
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
  if (got > 0 && (secret_[0] == '\0' || hello.secret == secret_))
    greetings.push_back({peer.pid, hello, std::move(file)});
  return true;
}

}  // namespace heddle
