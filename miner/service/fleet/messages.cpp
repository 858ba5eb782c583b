#include "service/fleet/messages.h"

#include <absl/strings/escaping.h>

#include <nlohmann/json.hpp>
#include <random>

#include "core/text.h"
#include "engine/material_format.h"
#include "model/json_format.h"
#include "report/findings.h"
#include "service/fleet/envelope.h"

namespace heddle {
namespace {

using Json = nlohmann::json;

Json lines_of(std::span<const Finding> findings) {
  Json lines = Json::array();
  for (const Finding& finding : findings) lines.push_back(to_json_line(finding));
  return lines;
}

}  // namespace

std::string encode(const Batch& batch) {
  return pack({{"sender", batch.sender},
               {"number", batch.number},
               {"events", batch.events},
               {"material", encode(batch.material)},
               {"findings", lines_of(batch.findings)}});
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

std::string encode_study(const Material& material, const Memory& memory, const Receipts& receipts) {
  return pack({{"material", encode(material)},
               {"memory", encode(memory)},
               {"senders", receipts.senders},
               {"batches", receipts.batches},
               {"events", receipts.events},
               {"findings", lines_of(receipts.findings.all())}});
}

Study decode_study(std::string_view bytes) {
  Study study;
  unpack(bytes, [&](const Json& json) {
    study = {decode_material(json.at("material").get<std::string>()),
             decode_memory(json.at("memory").get<std::string>()),
             {json.at("senders"), json.at("batches"), json.at("events")}};
    for (const Json& line : json.at("findings"))
      study.receipts.findings.add(parse_finding(line.get<std::string>(), {}));
  });
  return study;
}

std::string encode(const Pieces& pieces) {
  return pack({{"name", pieces.name}, {"parts", pieces.count}});
}

Pieces decode_pieces(std::string_view bytes) {
  Pieces pieces;
  unpack(bytes, [&](const Json& json) { pieces = {json.at("name"), json.at("parts")}; });
  return pieces;
}

std::string encode_head(const Versions::Snapshot& head) {
  Json versions = Json::array();
  for (const auto& [version, hash] : head.models)
    versions.push_back({version.number, version.origin, version.made_at, hash});
  return pack(
      {{"versions", versions}, {"promotions", head.promotions}, {"accepted", head.accepted}});
}

Versions::Snapshot decode_head(std::string_view bytes) {
  Versions::Snapshot head;
  unpack(bytes, [&](const Json& json) {
    head = {.promotions = json.at("promotions"), .accepted = json.at("accepted")};
    for (const Json& version : json.at("versions"))
      head.models.push_back({{version.at(0), version.at(1), version.at(2)}, version.at(3)});
  });
  return head;
}

std::string encode_model(const std::string& json) { return pack(json); }

std::string decode_model(std::string_view bytes) {
  std::string text;
  unpack(bytes, [&](const Json& json) { text = json; });
  parse_json_model(text, "");
  return text;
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
