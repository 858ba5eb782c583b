#pragma once

#include <linux/futex.h>

#include <cstddef>

namespace heddle {

/// Has the kernel set `wire::kGone` in a header if the calling thread dies, by a robust futex.
///
/// The kernel follows a list whose entries lie at a fixed distance from their futexes. A pthread
/// mutex would put them in the memory that the program can write; these are in a private page just
/// before it. The list takes the place of libc's, so that thread must use no robust mutex.
class Presence {
 public:
  /// The kernel looks at no more.
  static constexpr std::size_t kMostWatched = ROBUST_LIST_LIMIT;
  static constexpr std::size_t kPrivateBytes = std::size_t{64} << 10;

  /// `page` is `kPrivateBytes` before a header.
  explicit Presence(void* page);
  ~Presence();
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;

 private:
  robust_list* entry_;
};

}  // namespace heddle
