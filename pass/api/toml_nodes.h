#pragma once

// Reading TOML values, with errors that name their place.

#include <toml++/toml.h>

#include <algorithm>

#include "core/text.h"

namespace heddle::api {

using Names = std::vector<std::string>;

inline Location place(const toml::source_region& region) {
  return {region.path ? *region.path : "", region.begin.line, region.begin.column};
}

template <class Node>
Location place(const Node& node) {
  return place(node.source());
}

inline const toml::table& as_table(const toml::node& node, std::string_view what) {
  if (!node.is_table()) throw Error(place(node), "{} must be a table", what);
  return *node.as_table();
}

inline const std::string& as_string(const toml::node& node, std::string_view what) {
  if (!node.is_string()) throw Error(place(node), "{} must be a string in quotes", what);
  return node.as_string()->get();
}

inline bool flag(const toml::table& table, std::string_view key) {
  const toml::node* const node = table.get(key);
  if (node == nullptr) return false;
  if (!node->is_boolean()) throw Error(place(*node), "'{}' must be true or false", key);
  return node->as_boolean()->get();
}

inline void allow_keys(const toml::table& table, const Names& known) {
  for (const auto& [key, value] : table) {
    if (std::find(known.begin(), known.end(), key.str()) == known.end()) {
      throw Error(place(key), "unknown key '{}'; expected {}", key.str(), listed(known));
    }
  }
}

/// The position of the node's text among `choices`.
inline std::size_t choose(const toml::node& node, std::string_view what, const Names& choices) {
  const std::string& text = as_string(node, what);
  const auto found = std::find_if(choices.begin(), choices.end(), [&](const std::string& choice) {
    return equals_ignoring_case(choice, text);
  });
  if (found == choices.end()) {
    throw Error(place(node), "unknown {} '{}'; expected {}", what, text, listed(choices));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace heddle::api
