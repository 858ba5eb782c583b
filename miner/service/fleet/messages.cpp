#include "service/fleet/messages.h"

#include <absl/strings/escaping.h>
#include <zlib.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

#include "core/cbor.h"
#include "core/text.h"
#include "engine/material_format.h"
#include "report/findings.h"

namespace heddle {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kMark = "HDF1";  // With the format's version.
constexpr std::uint32_t kLargestUnpacked = 64U << 20;

}  // namespace

std::string pack(const Json& json) {
  std::string plain;
  Json::to_cbor(json, plain);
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
                 reinterpret_cast<const Bytef*>(&bytes[8]), bytes.size() - 8) != Z_OK)
    throw Error("it is damaged");
  try {
    read(parse_cbor(plain));
  } catch (const Json::exception& error) {
    throw Error("it is malformed: {}", error.what());
  }
}

std::string encode(const Batch& batch) {
  Json findings = Json::array();
  for (const Finding& finding : batch.findings) findings.push_back(to_json_line(finding));
  return pack({{"sender", batch.sender},
               {"number", batch.number},
               {"events", batch.events},
               {"material", encode(batch.material)},
               {"findings", findings}});
}

Batch decode_batch(std::string_view bytes) {
  Batch batch;
  unpack(bytes, [&](const Json& json) {
    batch = {json.at("sender"), json.at("number"), json.at("events"),
             decode_material(json.at("material").get<std::string>())};
    for (const Json& line : json.at("findings"))
      batch.findings.push_back(parse_finding(line.get<std::string>(), {}));
  });
  return batch;
}

std::string topic_of(const std::string& title) { return absl::WebSafeBase64Escape(title); }

std::pair<std::string, std::string> names_in(const std::string& topic) {
  std::string title;
  const std::size_t slash =
      absl::WebSafeBase64Unescape(topic, &title) ? title.find('/') : std::string::npos;
  if (slash == std::string::npos || topic_of(title) != topic ||
      !is_plain_file_name(title.substr(slash + 1)) || split_words(title).size() != 1)
    throw Error("the subject '{}' names no service and protocol", topic);
  return {title.substr(0, slash), title.substr(slash + 1)};
}

std::string random_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace heddle
