// Makes the shared file and hands it to a collector. The runtime has no thread of its own, so it is
// the probes that look for a daemon, a few times a second.

#include "runtime/attach.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cstring>

#include "runtime/modules.h"
#include "runtime/rings.h"
#include "runtime/system.h"

namespace heddle::runtime {
namespace {

/// The connected socket, or -1.
long connect_to_collector(const Process& process, int flags) {
  const long socket = syscall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags, 0);
  if (socket < 0 || syscall(SYS_connect, socket, &process.address, process.address_bytes) == 0) {
    return socket;
  }
  const KeepErrno keep;
  syscall(SYS_close, socket);
  return -1;
}

bool send_hello(long socket, wire::Hello hello, int file) {
  iovec body{&hello, sizeof hello};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof file)> control{};
  msghdr message{.msg_iov = &body, .msg_iovlen = 1};
  if (hello.error == 0) {
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    auto* const rights = reinterpret_cast<cmsghdr*>(control.data());
    *rights = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  }
  return syscall(SYS_sendmsg, socket, &message, MSG_NOSIGNAL) == sizeof hello;
}

/// A file larger than RLIMIT_FSIZE would raise SIGXFSZ.
std::size_t rings_within_file_limit() {
  rlimit limit{};
  syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &limit);
  std::size_t rings = wire::kMaxRings;
  while (rings > 0 && wire::ring_offset(rings) > limit.rlim_cur) rings /= 2;
  return rings;
}

/// Null, with `errno` set, on failure.
wire::Header* map_header(long file, std::size_t rings) {
  if (file < 0) return nullptr;
  errno = EFBIG;
  if (rings == 0 || syscall(SYS_ftruncate, file, wire::ring_offset(rings)) != 0 ||
      syscall(SYS_fcntl, file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return nullptr;
  }
  char* const memory = map_memory(wire::kCatalogOffset, MAP_SHARED, file);
  if (memory == nullptr || !reserve(memory, wire::kCatalogOffset)) return nullptr;
  return reinterpret_cast<wire::Header*>(memory);
}

bool attach(Process& process) {
  const long socket = connect_to_collector(process, process.waits_when_full ? 0 : SOCK_NONBLOCK);
  if (socket < 0) return false;
  Session& session = *process.session;
  session.max_rings = rings_within_file_limit();
  const long file = syscall(SYS_memfd_create, "heddle", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  wire::Header* const header = map_header(file, session.max_rings);
  const bool ready = header != nullptr && publish_modules(process, *header);
  const int error = ready ? 0 : errno;
  if (ready) {
    header->running_copies = process.running_copies.load();
    header->next_sampling = header->sampling = process.sampling;
    header->collector = wire::kTakeCare;
  }
  session.missed += take_missed_calls(session);
  const wire::Hello hello{wire::kVersion, error,          process.has_made_calls ? 1U : 0U,
                          session.missed, process.secret, process.service};
  const bool sent = send_hello(socket, hello, static_cast<int>(file));
  if (file >= 0) syscall(SYS_close, file);
  syscall(SYS_close, socket);
  if (sent) session.missed = 0;
  if (!ready || !sent) {
    if (header != nullptr) unmap(header, wire::kCatalogOffset);
    return false;
  }
  ++session.files_made;
  session.header = process.last_header = header;
  return true;
}

/// The file's first page stays for good, since an idle thread's ring may point to it.
void leave_file(Process& process, wire::Header& header) {
  Session& session = *process.session;
  session.header = nullptr;
  process.sampling = header.next_sampling;
  session.missed += header.dropped.exchange(0) + take_missed_calls(session);
  release_records(session, header);
  release_part(&header, wire::kCountersOffset, wire::ring_offset(0) - wire::kCountersOffset);
}

bool is_due(const Process& process) {
  const Session& session = *process.session;
  if (const wire::Header* const header = session.header) {
    const std::uint32_t collector = header->collector;
    if ((collector & wire::kGone) != 0) return true;
    if (collector != wire::kTakeCare || process.waits_when_full) return false;
  }
  return milliseconds_now() >= session.retry_at;
}

}  // namespace

void keep_attached(Process& process) {
  constexpr std::int64_t kRetryInterval = 200;
  // A daemon may die with our file in its queue. One that is only stopped must not get many.
  constexpr std::int64_t kFirstPatience = 1000;
  constexpr std::size_t kMostFiles = 4096;
  Session& session = *process.session;
  if (!is_due(process)) return;
  const KeepErrno keep;
  const Lock lock(process);
  if (session.has_given_up || !is_due(process)) return;
  if (wire::Header* const header = session.header) {
    std::uint32_t collector = wire::kTakeCare;
    const bool was_ignored = header->collector.compare_exchange_strong(collector, wire::kGone);
    if (!was_ignored && (collector & wire::kGone) == 0) return;
    if (process.waits_when_full || session.files_made == kMostFiles) return give_up(process);
    session.patience = was_ignored ? 2 * session.patience + kFirstPatience : 0;
    leave_file(process, *header);
  }
  const bool attached = attach(process);
  session.retry_at =
      milliseconds_now() + (attached ? kFirstPatience + session.patience : kRetryInterval);
  if (attached || !process.waits_when_full) return;
  if (process.last_header != nullptr) ++process.last_header->lost_children;
  session.has_given_up = true;
}

bool collector_is_there(const Process& process) {
  const long socket = connect_to_collector(process, SOCK_NONBLOCK);
  if (socket < 0) return errno != ECONNREFUSED && errno != ENOENT;
  syscall(SYS_close, socket);
  return true;
}

void give_up(Process& process) {
  if (wire::Header* const header = process.session->header) header->blind = 1;
  process.session->has_given_up = true;
}

}  // namespace heddle::runtime
