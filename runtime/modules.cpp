// Numbers each module's call sites, and publishes its catalog to every collector in turn.

#include "runtime/modules.h"

#include <cstring>

#include "runtime/attach.h"
#include "runtime/system.h"

namespace heddle::runtime {
namespace {

/// In `Process::modules`, each is followed by its text.
struct Entry {
  std::size_t bytes;
  std::uint32_t first_site;

  char* text() { return reinterpret_cast<char*>(this + 1); }
  std::size_t whole_bytes() const {
    return sizeof *this + (bytes + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  }
};

template <class Wanted>
Entry* find_entry(const Process& process, Wanted is_wanted) {
  for (std::size_t at = 0; at < process.modules_bytes;) {
    auto* const entry = reinterpret_cast<Entry*>(process.modules + at);
    if (is_wanted(*entry)) return entry;
    at += entry->whole_bytes();
  }
  return nullptr;
}

bool publish(wire::Header& header, Entry& entry) {
  const std::size_t used = header.catalog_bytes.load(std::memory_order_relaxed);
  const std::size_t within_page = used % wire::kPage;
  char* const part =
      map_part(&header, wire::kCatalogOffset + used - within_page, within_page + entry.bytes);
  if (part == nullptr) return false;
  std::memcpy(part + within_page, entry.text(), entry.bytes);
  unmap(part, within_page + entry.bytes);
  header.catalog_bytes.store(used + entry.bytes, std::memory_order_release);
  return true;
}

Entry* add_entry(Process& process, const wire::Module& module) {
  const Entry entry{module.catalog_bytes, process.next_site};
  const std::size_t bytes = process.modules_bytes + entry.whole_bytes();
  if (module.site_count >= wire::kMaxSites - process.next_site || bytes > wire::kMaxCatalogBytes)
    return nullptr;
  char* const grown = process.modules == nullptr
                          ? map_memory(bytes, MAP_PRIVATE | MAP_ANONYMOUS, -1)
                          : address_from(syscall(SYS_mremap, process.modules, process.modules_bytes,
                                                 bytes, MREMAP_MAYMOVE));
  if (grown == nullptr) return nullptr;
  process.modules = grown;
  auto* const added = reinterpret_cast<Entry*>(grown + process.modules_bytes);
  *added = entry;
  std::memcpy(added->text(), module.catalog, entry.bytes);
  process.modules_bytes = bytes;
  process.next_site += module.site_count;
  return added;
}

std::uint32_t number_sites(Process& process, const wire::Module& module) {
  if (process.session->has_given_up) return wire::kOff;
  // A library that is loaded again and again takes no more room.
  const auto is_same = [&](Entry& entry) {
    return entry.bytes == module.catalog_bytes &&
           std::memcmp(entry.text(), module.catalog, entry.bytes) == 0;
  };
  if (const Entry* const known = find_entry(process, is_same)) return known->first_site;
  Entry* const entry = add_entry(process, module);
  wire::Header* const header = process.session->header;
  if (entry != nullptr && (header == nullptr || publish(*header, *entry))) return entry->first_site;
  // With one module unseen, the calls of the others would mislead.
  give_up(process);
  return wire::kOff;
}

}  // namespace

bool publish_modules(const Process& process, wire::Header& header) {
  return find_entry(process, [&](Entry& entry) { return !publish(header, entry); }) == nullptr;
}

}  // namespace heddle::runtime

void heddle_register_v2(heddle::wire::Module* module) {
  using namespace heddle;
  runtime::Process* const process = runtime::this_process();
  if (process == nullptr) {
    module->first_site = wire::kOff;
    return;
  }
  runtime::keep_attached(*process);
  const runtime::KeepErrno keep;
  const runtime::Lock lock(*process);
  module->first_site = runtime::number_sites(*process, *module);
}
