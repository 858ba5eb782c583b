#include "api/flag.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "core/text.h"

namespace heddle::api {

std::string flag_for_path(const std::string& path, std::string_view stamp) {
  std::string flag;
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain =
        absl::ascii_isalnum(byte) || std::string_view("/._-").find(c) != std::string_view::npos;
    flag += plain ? std::string(1, c) : fmt::format("+{:02x}", byte);
  }
  return fmt::format("{}@{}", flag, stamp);
}

std::string path_from_flag(std::string_view flag) {
  flag = flag.substr(0, flag.rfind('@'));
  std::string path;
  for (std::size_t i = 0; i < flag.size(); ++i) {
    if (flag[i] == '+' && i + 2 < flag.size()) {
      path += absl::HexStringToBytes(to_absl(flag.substr(i + 1, 2)));
      i += 2;
    } else {
      path += flag[i];
    }
  }
  return path;
}

}  // namespace heddle::api
