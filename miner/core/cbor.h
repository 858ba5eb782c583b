#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace heddle {

/// As `from_cbor`, but what nests too deep for its recursion gives null.
inline nlohmann::json parse_cbor(std::string_view bytes) {
  using Json = nlohmann::json;
  struct Builder : nlohmann::detail::json_sax_dom_parser<Json> {
    using json_sax_dom_parser::json_sax_dom_parser;
    bool start_object(std::size_t size) {
      return ++depth < kDeepest && json_sax_dom_parser::start_object(size);
    }
    bool start_array(std::size_t size) {
      return ++depth < kDeepest && json_sax_dom_parser::start_array(size);
    }
    bool end_object() { return --depth, json_sax_dom_parser::end_object(); }
    bool end_array() { return --depth, json_sax_dom_parser::end_array(); }
    enum : std::uint8_t { kDeepest = 16 };
    int depth = 0;
  };
  Json json;
  Builder builder(json);
  if (!Json::sax_parse(bytes, &builder, Json::input_format_t::cbor)) json = nullptr;
  return json;
}

}  // namespace heddle
