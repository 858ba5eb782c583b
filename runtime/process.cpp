// Each instrumented executable and shared library links its own copy of the runtime. An object may
// pass between them, so they must share one session. They find each other through an ELF note,
// which works whatever symbols the libraries export and however they were loaded.

#include "runtime/process.h"

#include <link.h>
#include <sys/socket.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "runtime/system.h"

extern "C" {
[[gnu::used]] std::atomic<heddle::runtime::Process*> heddle_process_v2;
}

asm(R"(
  .pushsection .note.heddle, "a", %note
  .balign 4
  .long 8, 4, 1
  .asciz "Heddle2"
  .long heddle_process_v2 - .
  .popsection
)");

namespace heddle::runtime {
namespace {

constexpr std::array<char, 8> kNoteName{"Heddle2"};

/// The process as the copy of the runtime in this segment of notes knows it.
Process* process_in_notes(const char* at, const char* end, std::size_t alignment) {
  const auto aligned = [&](std::size_t bytes) { return (bytes + alignment - 1) & -alignment; };
  while (at + sizeof(ElfW(Nhdr)) <= end) {
    const auto* const note = reinterpret_cast<const ElfW(Nhdr)*>(at);
    const char* const body = at + aligned(sizeof *note + note->n_namesz);
    if (note->n_namesz == kNoteName.size() &&
        std::memcmp(note + 1, kNoteName.data(), kNoteName.size()) == 0) {
      const char* const variable = body + *reinterpret_cast<const std::int32_t*>(body);
      return reinterpret_cast<const std::atomic<Process*>*>(variable)->load();
    }
    at = body + aligned(note->n_descsz);
  }
  return nullptr;
}

Process* find_other_copy() {
  Process* found = nullptr;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        for (int i = 0; i < object->dlpi_phnum; ++i) {
          const ElfW(Phdr)& segment = object->dlpi_phdr[i];
          if (segment.p_type != PT_NOTE) continue;
          const char* const notes =
              address_from(static_cast<long>(object->dlpi_addr + segment.p_vaddr));
          if (Process* const process =
                  process_in_notes(notes, notes + segment.p_memsz, segment.p_align == 8 ? 8 : 4)) {
            *static_cast<Process**>(result) = process;
            return 1;
          }
        }
        return 0;
      },
      static_cast<void*>(&found));
  return found;
}

/// A path is made absolute if it then fits, since a service may change its folder.
void set_address(Process& process, const char* socket, std::size_t length) {
  char* const path = process.address.sun_path;
  const long folder = socket[0] == '/' || socket[0] == '@'
                          ? 0
                          : syscall(SYS_getcwd, path, sizeof process.address.sun_path - length - 1);
  const std::size_t offset = folder > 0 ? static_cast<std::size_t>(folder) : 0;
  if (offset > 0) path[offset - 1] = '/';
  std::memcpy(path + offset, socket, length);
  if (socket[0] == '@') path[0] = '\0';
  process.address.sun_family = AF_UNIX;
  process.address_bytes = static_cast<unsigned>(offsetof(sockaddr_un, sun_path) + offset + length);
}

/// A set-uid program ignores the environment, and so is never traced.
Process* start_from_environment() {
  const char* const socket = secure_getenv(wire::kSocketVariable);
  const std::size_t length = socket != nullptr ? std::strlen(socket) : 0;
  if (length == 0 || length >= sizeof(sockaddr_un::sun_path)) return nullptr;

  auto* const process = allocate<Process>();
  if (process == nullptr) return nullptr;
  process->session = allocate_wiped_on_fork<Session>();
  if (process->session == nullptr) return nullptr;
  set_address(*process, socket, length);
  const char* const service = secure_getenv(wire::kServiceVariable);
  std::strncpy(process->service.data(),
               service != nullptr ? service : program_invocation_short_name,
               process->service.size() - 1);
  process->sampling = 1;
  if (const char* const secret = secure_getenv(wire::kRunVariable)) {
    std::strncpy(process->secret.data(), secret, process->secret.size() - 1);
    process->waits_when_full = true;
  }
  process->next_site = 1;
  return process;
}

void count_copy(Process& process, int change) {
  process.running_copies += change;
  if (wire::Header* const header = process.session->header) header->running_copies += change;
}

/// Runs at `exit` and at `dlclose`, but not after a crash, `_exit` or `exec`.
[[gnu::destructor(101)]] void note_normal_end() {
  if (Process* const process = heddle_process_v2) count_copy(*process, -1);
}

}  // namespace

Process* this_process() {
  Process* known = heddle_process_v2.load(std::memory_order_acquire);
  if (known != nullptr) return known;

  const KeepErrno keep;
  Process* process = find_other_copy();
  if (process == nullptr) process = start_from_environment();
  if (process == nullptr || !heddle_process_v2.compare_exchange_strong(known, process))
    return known;
  count_copy(*process, +1);
  return process;
}

Lock::Lock(Process& process) : session_(*process.session) {
  const std::uint64_t all = ~std::uint64_t{0};
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &signal_mask_, sizeof all);
  while (session_.locked.exchange(true, std::memory_order_acquire)) sleep_for(kShortestPause);
}

Lock::~Lock() {
  session_.locked.store(false, std::memory_order_release);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &signal_mask_, nullptr, sizeof signal_mask_);
}

}  // namespace heddle::runtime
