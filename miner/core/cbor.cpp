#include "core/cbor.h"

#include <nlohmann/json.hpp>

#include "core/error.h"

namespace heddle {
namespace {

constexpr std::size_t kDeepest = 16;
constexpr std::size_t kMostMemory = std::size_t{512} << 20;

/// The library recurses on nesting and on strings in chunks, and converts fractions unchecked. It
/// also makes a large value of one byte. So the items' heads (RFC 8949, 3) are gone through first.
void check_heads(std::string_view bytes) {
  enum Major : std::uint8_t { kBytes = 2, kText, kArray, kMap, kTag, kSimple };
  std::vector<std::uint64_t> items_left{1};
  for (std::size_t memory = 0; !items_left.empty() && !bytes.empty();) {
    const unsigned major = static_cast<unsigned char>(bytes[0]) >> 5;
    const unsigned extra = bytes[0] & 31;
    if (extra > (major == kSimple ? 23 : 27) || major == kTag) throw Error("it is damaged");
    const std::string_view digits = bytes.substr(1, extra < 24 ? 0 : 1 << (extra - 24));
    std::uint64_t number = extra < 24 ? extra : 0;
    for (const unsigned char digit : digits) number = number << 8 | digit;
    bytes.remove_prefix(1 + digits.size());

    memory += major < kBytes || major == kSimple ? 16 : 64;
    if (memory > kMostMemory)
      throw Error("it would take more than {} MiB of memory", kMostMemory >> 20);
    --items_left.back();
    if (major >= kBytes && major <= kMap && number > bytes.size()) throw Error("it is cut short");
    if (major == kBytes || major == kText) bytes.remove_prefix(number);
    if (major == kArray || major == kMap) items_left.push_back(major == kMap ? 2 * number : number);
    if (items_left.size() > kDeepest + 1) throw Error("it nests more than {} deep", kDeepest);
    while (!items_left.empty() && items_left.back() == 0) items_left.pop_back();
  }
}

}  // namespace

std::string to_cbor(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

nlohmann::json parse_cbor(std::string_view bytes) {
  check_heads(bytes);
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace heddle
