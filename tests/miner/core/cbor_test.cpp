#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/cbor.h"
#include "core/error.h"
#include "core/random.h"

namespace heddle {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

Json random_value(Random& random, int depth) {
  const std::uint64_t number = random.below(SIZE_MAX) >> random.below(64);
  const std::string text(random.below(300), static_cast<char>(number));
  Json value = Json::array({number, -static_cast<std::int64_t>(number / 2) - 1, text, true, nullptr,
                            Json::binary({text.begin(), text.end()})});
  for (std::size_t i = depth > 0 ? random.below(30) : 0; i > 0; --i)
    value.push_back(
        Json::object({{text, random_value(random, depth - 1)}, {"empty", Json::array()}}));
  return value;
}

TEST(Cbor, WhatIsWrittenIsRead) {
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    const Json value = random_value(random, 2);
    EXPECT_EQ(parse_cbor(to_cbor(value)), value);
  }
}

TEST(Cbor, WhatWouldExhaustTheStackOrTheMemoryIsRefused) {
  constexpr std::size_t kMany = 0x01010101;
  for (const auto& refused : {std::pair{std::string(kMany, '\x7f'), "damaged"},
                              {std::string(kMany, '\x5f'), "damaged"},
                              {std::string(kMany, '\x81'), "nests"},
                              {"\x9a\x01\x01\x01\x01" + std::string(kMany, '\xa0'), "memory"},
                              {"\x9a\x01\x01\x01\x01", "cut short"},
                              {"\xfa\x7f\x01\x01\x01", "damaged"}}) {
    EXPECT_THAT([&] { parse_cbor(refused.first); },
                ThrowsMessage<Error>(HasSubstr(refused.second)));
  }
}

}  // namespace

}  // namespace heddle
