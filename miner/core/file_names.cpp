#include "core/file_names.h"

#include <absl/strings/ascii.h>

#include <filesystem>

namespace heddle {
namespace {

std::filesystem::path without_gz(const std::filesystem::path& path) {
  return path.extension() == ".gz" ? path.stem() : path.filename();
}

}  // namespace

std::string format_of(const std::string& path) {
  return absl::AsciiStrToLower(without_gz(path).extension().string());
}

std::string stem_of(const std::string& path) { return without_gz(path).stem(); }

}  // namespace heddle
