#include "service/fleet/envelope.h"

#include <zlib.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "core/cbor.h"
#include "core/error.h"

namespace heddle {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kMark = "HDF1";  // With the format's version.
constexpr std::uint32_t kLargestUnpacked = 64U << 20;

}  // namespace

std::string pack(const Json& json) {
  const std::string plain = to_cbor(json);
  const auto size = static_cast<std::uint32_t>(plain.size());
  uLongf packed = compressBound(size);
  std::string bytes(kMark);
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size).resize(8 + packed);
  compress2(reinterpret_cast<Bytef*>(&bytes[8]), &packed,
            reinterpret_cast<const Bytef*>(plain.data()), size, 3);
  bytes.resize(8 + packed);
  return bytes;
}

void unpack(std::string_view bytes, const std::function<void(const Json&)>& read) {
  if (bytes.size() < 8 || !bytes.starts_with(kMark))
    throw Error("it is not in this Heddle's format");
  std::uint32_t size = 0;
  std::memcpy(&size, &bytes[4], sizeof size);
  if (size > kLargestUnpacked)
    throw Error("it unpacks to more than {} MiB", kLargestUnpacked >> 20);
  std::string plain(size, '\0');
  uLongf length = size;
  if (uncompress(reinterpret_cast<Bytef*>(plain.data()), &length,
                 reinterpret_cast<const Bytef*>(bytes.data() + 8), bytes.size() - 8) != Z_OK)
    throw Error("it is damaged");
  try {
    read(parse_cbor(plain));
  } catch (const Json::exception& error) {
    throw Error("it is malformed: {}", error.what());
  }
}

}  // namespace heddle
