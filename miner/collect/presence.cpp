#include "collect/presence.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/wire.h"

namespace heddle {
namespace {

static_assert(wire::kGone == FUTEX_OWNER_DIED && wire::kTakeCare == FUTEX_WAITERS);

thread_local robust_list_head head;

}  // namespace

Presence::Presence(void* page) : entry_(static_cast<robust_list*>(page)) {
  if (head.list.next == nullptr) {
    head = {{&head.list}, kPrivateBytes + offsetof(wire::Header, collector), nullptr};
    syscall(SYS_set_robust_list, &head, sizeof head);
  }
  entry_->next = head.list.next;
  std::atomic_signal_fence(std::memory_order_release);
  head.list.next = entry_;
}

Presence::~Presence() {
  robust_list* before = &head.list;
  while (before->next != entry_) before = before->next;
  before->next = entry_->next;
}

}  // namespace heddle
