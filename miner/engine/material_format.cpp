#include "engine/material_format.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "core/cbor.h"
#include "model/json_format.h"

namespace heddle {
namespace {

using Json = nlohmann::json;
constexpr int kVersion = 1;
static_assert(std::endian::native == std::endian::little,
              "arrays are stored as they lie in memory");

template <class Item>
Json pack(const std::vector<Item>& items) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(items.data());
  return Json::binary({bytes, bytes + items.size() * sizeof(Item)});
}

template <class Item>
std::vector<Item> unpack(const Json& json) {
  std::vector<Item> items(json.get_binary().size() / sizeof(Item));
  std::copy_n(json.get_binary().data(), items.size() * sizeof(Item),
              reinterpret_cast<std::uint8_t*>(items.data()));
  return items;
}

std::string to_bytes(Json json) {
  json["version"] = kVersion;
  return to_cbor(json);
}

template <class Read>
auto from_bytes(std::string_view bytes, Read read) {
  try {
    const Json json = parse_cbor(bytes);
    if (json.at("version") != kVersion)
      throw Error("another Heddle wrote these traces, in format {}", json["version"].dump());
    return read(json);
  } catch (const Json::exception& error) {
    throw Error("the traces are damaged: {}", error.what());
  }
}

}  // namespace

std::string encode(const Material& material) {
  Json marks = Json::array();
  for (const auto& [event, values, origin, effect, pure, hash] : material.marks()) {
    marks.push_back({event, values, origin.where.file, origin.where.line, origin.where.column,
                     origin.function, index(effect), pure, hash});
  }
  std::vector<StepId> steps;
  std::vector<std::uint32_t> lengths;
  std::vector<std::uint64_t> objects;
  for (std::size_t trace = 0; trace < material.size(); ++trace) {
    steps.insert(steps.end(), material[trace].begin(), material[trace].end());
    lengths.push_back(static_cast<std::uint32_t>(material[trace].size()));
    objects.push_back(material.objects(trace));
  }
  return to_bytes({{"marks", std::move(marks)},
                   {"steps", pack(steps)},
                   {"lengths", pack(lengths)},
                   {"objects", pack(objects)}});
}

Material decode_material(std::string_view bytes) {
  return from_bytes(bytes, [](const Json& json) {
    Material material;
    for (const Json& mark : json.at("marks")) {
      check_event_name(mark.at(0).get<std::string>(), {});
      material.intern({mark.at(0),
                       mark.at(1),
                       {{mark.at(2), mark.at(3), mark.at(4)}, mark.at(5)},
                       mark.at(6),
                       mark.at(7),
                       mark.at(8)});
    }
    const auto steps = unpack<StepId>(json.at("steps"));
    const auto lengths = unpack<std::uint32_t>(json.at("lengths"));
    const auto objects = unpack<std::uint64_t>(json.at("objects"));
    const auto is_mark = [&](StepId step) { return index(step) < material.marks().size(); };
    Steps rest = steps;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const Steps trace = rest.first(std::min<std::size_t>(lengths[i], rest.size()));
      const bool is_sound = trace.size() == lengths[i] && i < objects.size() && objects[i] > 0 &&
                            std::ranges::any_of(trace, is_mark) &&
                            std::ranges::all_of(trace, [&](StepId step) {
                              return step == kGapStep || is_mark(step);
                            });
      if (!is_sound) throw Error("the traces are damaged");
      material.add(trace, objects[i]);
      rest = rest.subspan(trace.size());
    }
    return material;
  });
}

std::string encode(const Memory& memory) {
  return to_bytes({{"unrefined", memory.unrefined ? to_json(*memory.unrefined) : ""},
                   {"events", memory.checkpoint.events.names()},
                   {"weights", pack(memory.checkpoint.weights)}});
}

Memory decode_memory(std::string_view bytes) {
  return from_bytes(bytes, [](const Json& json) {
    Memory memory;
    if (const std::string text = json.at("unrefined"); !text.empty())
      memory.unrefined = parse_json_model(text, "");
    for (const Json& event : json.at("events"))
      memory.checkpoint.events.intern(event.get<std::string>());
    memory.checkpoint.weights = unpack<float>(json.at("weights"));
    return memory;
  });
}

}  // namespace heddle
