#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collect/presence.h"
#include "core/descriptor.h"
#include "runtime/wire.h"

namespace heddle {

/// The collector's view of the file that a traced process shares. The program can write anything
/// there, so whatever is out of bounds throws.
class SharedFile {
 public:
  explicit SharedFile(Descriptor file);

  /// Tells the program that its rings are drained. False if it has given up waiting for that.
  bool accept();
  /// Tells it that they no longer are.
  void close() const { header().collector = wire::kGone; }

  wire::Header& header() const { return *static_cast<wire::Header*>(header_.get()); }

  /// Maps the rings that have appeared, and returns how many there are.
  std::size_t update_rings();
  wire::Ring& ring(std::size_t number) const {
    return *static_cast<wire::Ring*>(rings_[number].get());
  }

  /// The catalog's text that is new since the last call.
  std::string read_new_catalog();

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(void* address) const;
  };
  using Mapping = std::unique_ptr<void, Unmap>;

  Mapping map(std::size_t offset, std::size_t bytes, void* place = nullptr) const;

  Descriptor file_;
  std::size_t file_bytes_ = 0;
  Mapping private_page_{nullptr, {}};
  Mapping header_{nullptr, {}};
  std::optional<Presence> presence_;
  std::vector<Mapping> rings_;
  std::size_t catalog_read_ = 0;
};

}  // namespace heddle
