#pragma once

// The kernel, called directly: the program may define its own `close` or `mmap`, and libc's
// wrappers are cancellation points.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>

namespace heddle::runtime {

class KeepErrno {
 public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno&) = delete;
  KeepErrno& operator=(const KeepErrno&) = delete;
  ~KeepErrno() { errno = saved_; }

 private:
  int saved_ = errno;
};

/// Null on failure.
inline char* address_from(long result) {
  return result == -1 ? nullptr : reinterpret_cast<char*>(result);  // NOLINT(*-no-int-to-ptr)
}

inline char* map_memory(std::size_t bytes, int flags, long fd) {
  return address_from(syscall(SYS_mmap, nullptr, bytes, PROT_READ | PROT_WRITE, flags, fd, 0L));
}

inline void unmap(void* address, std::size_t bytes) { syscall(SYS_munmap, address, bytes); }

/// Zeroed memory that stays for good.
template <class Type>
Type* allocate() {
  return reinterpret_cast<Type*>(map_memory(sizeof(Type), MAP_PRIVATE | MAP_ANONYMOUS, -1));
}

/// As `allocate`, but a forked child sees zeros. Unlike `pthread_atfork`, that covers `_Fork`.
template <class Type>
Type* allocate_wiped_on_fork() {
  Type* const memory = allocate<Type>();
  if (memory == nullptr || syscall(SYS_madvise, memory, sizeof(Type), MADV_WIPEONFORK) != 0) {
    return nullptr;
  }
  return memory;
}

/// Backs shared pages now, so that full memory is a failure here and never a SIGBUS later.
inline bool reserve(void* address, std::size_t bytes) {
  return syscall(SYS_madvise, address, bytes, MADV_POPULATE_WRITE) == 0;
}

/// Maps and reserves another part of the file whose start is mapped at `base`. It needs no
/// descriptor, so the program may close them all: `mremap` of length 0 copies a shared mapping.
inline char* map_part(void* base, std::size_t offset, std::size_t bytes,
                      int advice = MADV_POPULATE_WRITE) {
  char* const whole = address_from(syscall(SYS_mremap, base, 0L, offset + bytes, MREMAP_MAYMOVE));
  if (whole == nullptr) return nullptr;
  unmap(whole, offset);
  if (syscall(SYS_madvise, whole + offset, bytes, advice) == 0) return whole + offset;
  unmap(whole + offset, bytes);
  return nullptr;
}

/// Gives a part's memory back. It stays mapped wherever it is, and reads as zeros.
inline void release_part(void* base, std::size_t offset, std::size_t bytes) {
  if (char* const part = map_part(base, offset, bytes, MADV_REMOVE)) unmap(part, bytes);
}

/// Good to a few milliseconds, and without a system call.
inline std::int64_t milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

inline constexpr long kShortestPause = 20'000;

inline void sleep_for(long nanoseconds) {
  const timespec pause{0, nanoseconds};
  syscall(SYS_nanosleep, &pause, nullptr);
}

}  // namespace heddle::runtime
