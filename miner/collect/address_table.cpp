#include "collect/address_table.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle {

void AddressTable::Unmap::operator()(Entry* entries) const { munmap(entries, bytes); }

void AddressTable::erase(Entry& entry) {
  // Later entries move up, so that no search ends early.
  auto hole = static_cast<std::size_t>(&entry - entries_.get());
  for (std::size_t at = (hole + 1) & view_.mask; entries_[at].kind != Kind::kEmpty;
       at = (at + 1) & view_.mask) {
    if (((at - view_.home_of(entries_[at].address)) & view_.mask) < ((at - hole) & view_.mask))
      continue;
    entries_[hole] = entries_[at];
    hole = at;
  }
  entries_[hole] = {};
  --used_;
}

void AddressTable::rebuild(const std::function<bool(const Entry&)>& is_kept) {
  constexpr std::size_t kFewest = 256;
  // A second look costs a cache miss and a wrong guess at a branch.
  constexpr std::size_t kFewForSpace = 1 << 17;
  const std::span<const Entry> old = entries();
  const auto stays = [&](const Entry& entry) {
    return entry.kind != Kind::kEmpty && is_kept(entry);
  };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(old, stays));
  const std::size_t size =
      std::bit_ceil(std::max(kFewest, count < kFewForSpace ? 4 * count : 2 * count + 1));
  void* const memory = mmap(nullptr, size * sizeof(Entry), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, size * sizeof(Entry), MADV_HUGEPAGE);
  const auto previous =
      std::exchange(entries_, {static_cast<Entry*>(memory), Unmap{size * sizeof(Entry)}});
  view_ = {entries_.get(), size - 1, 64 - std::countr_zero(size)};
  used_ = count;
  for (const Entry& entry : old) {
    if (stays(entry)) find(entry.address, static_cast<ProtocolId>(entry.protocol)) = entry;
  }
}

}  // namespace heddle
