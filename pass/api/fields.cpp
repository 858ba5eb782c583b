#include "api/fields.h"

#include <absl/strings/ascii.h>

#include "runtime/wire.h"

namespace heddle::api {
namespace {

Field::Layout parse_type(const toml::node& node) {
  const std::size_t type = choose(node, "type",
                                  {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32",
                                   "uint64", "bool", "pointer"});
  return {0, 8U << type % 4,
          type < 8 ? static_cast<Field::Kind>(type / 4) : static_cast<Field::Kind>(type - 6)};
}

Field parse_field(std::string_view name, const toml::node& node) {
  Field field{.name = std::string(name), .where = place(node)};
  const auto is_plain = [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.';
  };
  if (name.empty() || !std::ranges::all_of(name, is_plain))
    throw Error(field.where, "a field's name is of letters, digits, '_' and '.', unlike '{}'",
                name);
  if (node.is_string()) {
    field.member = as_string(node, "a field");
    return field;
  }
  const toml::table& table = as_table(node, "a field that is not a member's name");
  allow_keys(table, {"offset", "getter", "type"});
  if (table.size() != 2 || !table.contains("type"))
    throw Error(field.where, "'{}' needs a 'type', and either an 'offset' or a 'getter'", name);
  field.layout = parse_type(*table.get("type"));
  if (const toml::node* getter = table.get("getter")) {
    field.getter = as_string(*getter, "'getter'");
  } else if (const auto offset = table["offset"].value_exact<std::int64_t>();
             offset && *offset >= 0 && *offset <= INT32_MAX) {
    field.layout.offset_bits = 8 * static_cast<std::uint64_t>(*offset);
  } else {
    throw Error(field.where, "'offset' must be a number of bytes");
  }
  return field;
}

}  // namespace

std::vector<Field> parse_fields(const toml::node& node, const Protocol& protocol) {
  // Only an object that was seen to be made, and not to be ended, is safe to read.
  if (protocol.foreign || !protocol.has_create()) {
    throw Error(place(node),
                "'fields' needs a call with role = \"create\", and objects that are not foreign");
  }
  for (const Call& call : protocol.calls) {
    if (call.object.kind == ObjectSource::Kind::kGlobal ||
        call.object.kind == ObjectSource::Kind::kThread) {
      throw Error(call.where, "'{}' has no handle to read 'fields' from", call.function);
    }
  }
  std::vector<Field> fields;
  if (const toml::array* members = node.as_array()) {
    for (const toml::node& member : *members)
      fields.push_back(parse_field(as_string(member, "a field"), member));
  } else {
    for (const auto& [name, field] : as_table(node, "'fields', if not a list,"))
      fields.push_back(parse_field(name.str(), field));
  }
  if (fields.size() > wire::kMaxFields)
    throw Error(place(node), "at most {} fields can be sampled", wire::kMaxFields);
  return fields;
}

}  // namespace heddle::api
