#include "report/instances.h"

#include <nlohmann/json.hpp>

#include "core/text.h"

namespace heddle {

std::string spell_instances(std::span<const Instance> instances) {
  std::string text;
  for (const Instance& instance : instances) {
    text += fmt::format("ltl {}  # held in {} of {}\n", instance.text,
                        with_commas(instance.support), counted(instance.potential, "case"));
  }
  return text;
}

std::string instances_to_json(std::span<const Instance> instances) {
  using Json = nlohmann::ordered_json;
  std::string text = "[";
  for (const Instance& instance : instances) {
    Json bindings = Json::object();
    for (const auto& [variable, event] : instance.bindings) bindings[variable] = event;
    const Json json{{"bindings", bindings},
                    {"text", instance.text},
                    {"support", instance.support},
                    {"potential", instance.potential},
                    {"confidence", instance.confidence()}};
    text +=
        (text.size() > 1 ? ",\n " : "") + json.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return text + "]\n";
}

}  // namespace heddle
