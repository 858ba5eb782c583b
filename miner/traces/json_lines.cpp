#include "traces/json_lines.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "core/text.h"

namespace heddle {
namespace {

using simdjson::dom::element;

std::optional<element> find(element json, std::string_view path) {
  simdjson::dom::object members;
  if (json.get(members) != simdjson::SUCCESS) return std::nullopt;
  for (const auto [key, value] : members) {
    if (equals_ignoring_case(key, path))
      return value.is_null() ? std::nullopt : std::optional(value);
    if (path.size() > key.size() && path[key.size()] == '.' &&
        equals_ignoring_case(key, path.substr(0, key.size()))) {
      if (const auto inner = find(value, path.substr(key.size() + 1))) return inner;
    }
  }
  return std::nullopt;
}

/// Valid until `buffer` changes.
std::string_view text_of(element value, std::string& buffer, const Location& where) {
  if (value.is_string()) return value.get_string().value_unsafe();
  if (value.is_object() || value.is_array())
    throw Error(where, "expected a string or a number, not {}",
                value.is_array() ? "an array" : "an object");
  if (value.is_int64()) return buffer = fmt::to_string(value.get_int64().value_unsafe());
  return buffer = value.is_double() && !value.is_uint64()
                      ? fmt::to_string(value.get_double().value_unsafe())
                  : value.is_bool() ? fmt::to_string(value.get_bool().value_unsafe())
                                    : fmt::to_string(value.get_uint64().value_unsafe());
}

}  // namespace

void read_json_lines(LineReader& reader, const ReadOptions& options, const TraceSink& sink) {
  simdjson::dom::parser parser;
  RowGrouper grouper(sink);
  const Location& where = reader.where();
  Row row;
  std::string buffer;
  while (const auto line = reader.next()) {
    if (trim(*line).empty()) continue;
    element json;
    if (const auto error = parser.parse(line->data(), line->size()).get(json);
        error != simdjson::SUCCESS || !json.is_object())
      throw Error(where, "expected one JSON object on each line{}{}",
                  error != simdjson::SUCCESS ? ": " : "",
                  error != simdjson::SUCCESS ? simdjson::error_message(error) : "");
    row.clear();
    for (const std::string& key : options.object_columns) {
      const auto value = find(json, key);
      if (!value)
        throw Error(where, "there is no \"{}\"; name the object's key with --object-column", key);
      row.add_to_object(text_of(*value, buffer, where));
    }
    for (const std::string& key : options.event_columns) {
      if (const auto value = find(json, key)) row.add_to_event(text_of(*value, buffer, where));
    }
    if (row.event.empty())
      throw Error(where, "there is no \"{}\"; name the event's key with --event-column",
                  options.event_columns[0]);
    for (const std::string_view key : kTimeColumns) {
      if (const auto value = find(json, key))
        row.set_time(key, text_of(*value, buffer, where), where);
    }
    grouper.add(row, where);
  }
  grouper.finish(where.file);
}

}  // namespace heddle
