#include "engine/test_part.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/cbor.h"
#include "core/text.h"
#include "engine/material_format.h"
#include "model/json_format.h"

namespace heddle {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

TestPart decode_part(std::string_view bytes) {
  const Json json = parse_cbor(bytes);
  if (json.at("version") != kVersion) throw Error("another Heddle wrote it");
  TestPart part{json.at("test"), json.at("misuse")};
  for (const Json& entry : json.at("protocols")) {
    Observation seen{entry.at("name"), entry.at("events"), entry.at("objects"),
                     entry.at("described"), entry.at("matched")};
    if (!is_plain_file_name(seen.protocol)) throw Error("it is damaged");
    if (const std::string text = entry.at("checked"); !text.empty()) {
      seen.checked = parse_json_model(text, "");
      seen.checked->spec_text = entry.at("spec");
    }
    seen.material = decode_material(entry.at("material").get<std::string>());
    if (entry.at("timed")) part.timed.insert(seen.protocol);
    part.observations.push_back(std::move(seen));
  }
  return part;
}

}  // namespace

std::string encode_part(const std::string& test, bool is_misuse,
                        std::span<const Observation> observations) {
  Json part{{"version", kVersion},
            {"test", fmt::format("{}", fmt::join(split_words(test), " "))},
            {"misuse", is_misuse},
            {"protocols", Json::array()}};
  for (const Observation& seen : observations) {
    part["protocols"].push_back({{"name", seen.protocol},
                                 {"events", seen.events},
                                 {"objects", seen.objects},
                                 {"described", seen.described},
                                 {"matched", seen.matched},
                                 {"checked", seen.checked ? to_json(*seen.checked) : ""},
                                 {"spec", seen.checked ? seen.checked->spec_text : ""},
                                 {"material", encode(seen.material)},
                                 {"timed", !seen.timed.empty()}});
  }
  return to_cbor(part);
}

TestPart read_part(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  try {
    return decode_part(bytes.view());
  } catch (const Error& error) {
    throw Error(Location{path}, "{}; run its test again", error.what());
  } catch (const Json::exception&) {
    throw Error(Location{path}, "it is damaged; run its test again");
  }
}

}  // namespace heddle
