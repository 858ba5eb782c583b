#include "collect/firmware.h"

#include <fcntl.h>
#include <gelf.h>

#include <cstring>
#include <memory>

#include "core/descriptor.h"
#include "core/error.h"
#include "runtime/wire.h"

namespace heddle {
namespace {

std::vector<Firmware::Module> parse_modules(std::string_view bytes, const Location& where) {
  std::vector<Firmware::Module> modules;
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n', 8);
    if (end == std::string_view::npos) throw Error(where, "its table of call sites is cut short");
    Firmware::Module& module =
        modules.emplace_back(Firmware::Module{0, 0, std::string(bytes.substr(8, end - 8))});
    std::memcpy(&module.first_site, bytes.data(), 4);
    std::memcpy(&module.seed, bytes.data() + 4, 4);
    bytes.remove_prefix(end + 1);
  }
  return modules;
}

}  // namespace

Firmware read_firmware(const std::string& path) {
  const Location where{path};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw Error(where, "cannot open: {}", system_error_text());
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.get(), ELF_C_READ, nullptr),
                                                elf_end);
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf.get(), &names) != 0) throw Error(where, "this is not an ELF file");

  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    const char* const name = gelf_getshdr(section, &header) != nullptr
                                 ? elf_strptr(elf.get(), names, header.sh_name)
                                 : nullptr;
    if (name == nullptr || std::strcmp(name, wire::kCatalogSection) != 0) continue;
    const Elf_Data* const data = elf_rawdata(section, nullptr);
    if (data == nullptr || data->d_buf == nullptr)
      throw Error(where, "its table of call sites is cut short");
    return {path, parse_modules({static_cast<const char*>(data->d_buf), data->d_size}, where)};
  }
  throw Error(where,
              "it has no section {}: compile it for the board with $(heddle flags --compile --api "
              "API), and keep that section",
              wire::kCatalogSection);
}

}  // namespace heddle
