#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/material.h"

namespace heddle {

/// What a host saw of one protocol since its last batch.
struct Batch {
  std::string sender;        ///< One run of one daemon.
  std::uint64_t number = 0;  ///< Rises with each of the sender's batches.
  std::uint64_t events = 0;
  Material material;
  std::vector<Finding> findings;
};

std::string encode(const Batch& batch);
Batch decode_batch(std::string_view bytes);

/// A part of a subject or a key, for "SERVICE/PROTOCOL".
std::string topic_of(const std::string& title);
/// The service and the protocol. Throws if no daemon could have made the topic.
std::pair<std::string, std::string> names_in(const std::string& topic);

/// Whatever a fleet shares is CBOR with the format's version, deflated.
std::string pack(const nlohmann::json& json);
/// Calls `read` with what was packed. Throws `Error` if that or the bytes are wrong.
void unpack(std::string_view bytes, const std::function<void(const nlohmann::json&)>& read);

std::string random_name();

}  // namespace heddle
