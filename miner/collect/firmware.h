#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle {

/// The tables that the pass left in a board's ELF file.
struct Firmware {
  struct Module {
    std::uint32_t first_site;
    std::uint32_t seed;
    std::string catalog;
  };

  std::string path;
  std::vector<Module> modules;
};

Firmware read_firmware(const std::string& path);

}  // namespace heddle
