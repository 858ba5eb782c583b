#include "collect/shared_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "core/error.h"

namespace heddle {

void SharedFile::Unmap::operator()(void* address) const { munmap(address, bytes); }

SharedFile::SharedFile(Descriptor file) : file_(std::move(file)) {
  // A file that could shrink would turn our reads into SIGBUS.
  const int seals = fcntl(file_.get(), F_GET_SEALS);
  struct stat status{};
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(file_.get(), &status) != 0) {
    throw Error("its shared memory did not arrive sealed");
  }
  file_bytes_ = static_cast<std::size_t>(status.st_size);
  void* const page = mmap(nullptr, Presence::kPrivateBytes + wire::kCatalogOffset,
                          PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw Error("cannot map its shared memory: {}", system_error_text());
  private_page_ = {page, Unmap{Presence::kPrivateBytes + wire::kCatalogOffset}};
  header_ = map(0, wire::kCatalogOffset, static_cast<char*>(page) + Presence::kPrivateBytes);
  private_page_.get_deleter().bytes = Presence::kPrivateBytes;
  presence_.emplace(page);
}

bool SharedFile::accept() {
  std::uint32_t waiting = wire::kTakeCare;
  return header().collector.compare_exchange_strong(
      waiting,
      static_cast<std::uint32_t>(gettid()) | (header().sampling != 1 ? wire::kTakeCare : 0));
}

SharedFile::Mapping SharedFile::map(std::size_t offset, std::size_t bytes, void* place) const {
  if (offset + bytes > file_bytes_) throw Error("its shared memory is too small");
  void* const address =
      mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (place != nullptr ? MAP_FIXED : 0),
           file_.get(), static_cast<off_t>(offset));
  if (address == MAP_FAILED) throw Error("cannot map its shared memory: {}", system_error_text());
  return {address, Unmap{bytes}};
}

std::size_t SharedFile::update_rings() {
  const std::size_t count = header().ring_count.load(std::memory_order_acquire);
  if (count > wire::kMaxRings) throw Error("it claims {} rings", count);
  while (rings_.size() < count) {
    rings_.push_back(map(wire::ring_offset(rings_.size()), wire::ring_bytes(rings_.size())));
  }
  return rings_.size();
}

std::string SharedFile::read_new_catalog() {
  const std::size_t bytes = header().catalog_bytes.load(std::memory_order_acquire);
  if (bytes < catalog_read_ || bytes > wire::kMaxCatalogBytes) {
    throw Error("its table of call sites has a wrong size");
  }
  std::string text(bytes - catalog_read_, '\0');
  const auto offset = static_cast<off_t>(wire::kCatalogOffset + catalog_read_);
  if (pread(file_.get(), text.data(), text.size(), offset) != std::ssize(text)) {
    throw Error("cannot read its table of call sites");
  }
  catalog_read_ = bytes;
  return text;
}

}  // namespace heddle
