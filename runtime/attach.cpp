// Makes the shared file, hands it to the collector, and publishes each module's catalog in it.

#include "runtime/attach.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cstring>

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

bool append_to_catalog(wire::Header& header, const char* text, std::size_t bytes) {
  const std::size_t used = header.catalog_bytes.load(std::memory_order_relaxed);
  if (used + bytes > wire::kMaxCatalogBytes) return false;
  const std::size_t within_page = used % wire::kPage;
  char* const part =
      map_part(&header, wire::kCatalogOffset + used - within_page, within_page + bytes);
  if (part == nullptr) return false;
  std::memcpy(part + within_page, text, bytes);
  unmap(part, within_page + bytes);
  header.catalog_bytes.store(used + bytes, std::memory_order_release);
  return true;
}

/// A child's sites keep their numbers, so it starts with what its parent had published.
bool inherit_catalog(const Process& process, wire::Header& header) {
  if (process.catalog_bytes == 0) return true;
  char* const text = map_part(process.last_header, wire::kCatalogOffset, process.catalog_bytes);
  if (text == nullptr) return false;
  const bool copied = append_to_catalog(header, text, process.catalog_bytes);
  unmap(text, process.catalog_bytes);
  return copied;
}

bool attach(Process& process) {
  const long socket = connect_to_collector(process, process.waits_when_full ? 0 : SOCK_NONBLOCK);
  if (socket < 0) {
    if (process.last_header != nullptr) ++process.last_header->lost_children;
    return false;
  }
  Session& session = *process.session;
  session.max_rings = rings_within_file_limit();
  // A fresh table: the forking thread still points into its parent's, which must stay empty.
  session.slots = allocate_wiped_on_fork<Slots>();
  const long file = syscall(SYS_memfd_create, "heddle", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  wire::Header* const header =
      session.slots != nullptr ? map_header(file, session.max_rings) : nullptr;
  const bool ready = header != nullptr && inherit_catalog(process, *header);
  if (ready) header->running_copies = process.running_copies.load();

  const wire::Hello hello{wire::kVersion, ready ? 0 : errno,
                          process.last_header != nullptr ? 1U : 0U, process.secret};
  const bool sent = send_hello(socket, hello, static_cast<int>(file));
  if (file >= 0) syscall(SYS_close, file);
  syscall(SYS_close, socket);
  if (!ready || !sent) return false;
  session.header = process.last_header = header;
  return true;
}

std::uint32_t publish(Process& process, const wire::Module& module) {
  if (!ensure_attached(process)) return wire::kOff;
  if (module.site_count >= wire::kMaxSites - process.next_site ||
      !append_to_catalog(*process.session->header, module.catalog, module.catalog_bytes)) {
    // With one module unseen, the calls of the others would mislead.
    detach(process);
    return wire::kOff;
  }
  process.catalog_bytes += module.catalog_bytes;
  process.next_site += module.site_count;
  return process.next_site - module.site_count;
}

}  // namespace

bool ensure_attached(Process& process) {
  std::atomic<Link>& link = process.session->link;
  if (link == Link::kNotTried) link = attach(process) ? Link::kAttached : Link::kDetached;
  return link == Link::kAttached;
}

bool collector_is_there(const Process& process) {
  const long socket = connect_to_collector(process, SOCK_NONBLOCK);
  if (socket < 0) return errno != ECONNREFUSED && errno != ENOENT;
  syscall(SYS_close, socket);
  return true;
}

void detach(Process& process) {
  process.session->header->blind = 1;
  process.session->link = Link::kDetached;
}

}  // namespace heddle::runtime

void heddle_register_v1(heddle::wire::Module* module) {
  using namespace heddle;
  runtime::Process* const process = runtime::this_process();
  if (process == nullptr) {
    module->first_site = wire::kOff;
    return;
  }
  const runtime::KeepErrno keep;
  const runtime::Lock lock(*process);
  if (module->first_site == wire::kUnregistered) {
    module->first_site = runtime::publish(*process, *module);
  }
}
