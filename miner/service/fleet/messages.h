#pragma once

#include "engine/material.h"
#include "learn/options.h"
#include "service/versions.h"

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

/// Which batches a protocol's corpus holds.
struct Receipts {
  /// The last batch of each, and when it came.
  std::map<std::string, std::pair<std::uint64_t, std::int64_t>> senders;
  std::uint64_t batches = 0;
  std::uint64_t events = 0;
  FindingList findings;
};

/// What a miner leaves for whoever takes a protocol over.
struct Study {
  Material material;
  Memory memory;
  Receipts receipts;
};

std::string encode_study(const Material& material, const Memory& memory, const Receipts& receipts);
Study decode_study(std::string_view bytes);

/// Where a study lies, since it may be too large for one message.
struct Pieces {
  std::string name;
  std::size_t count = 0;
};

std::string encode(const Pieces& pieces);
Pieces decode_pieces(std::string_view bytes);

/// In a head, each model's place is taken by its hash.
std::string encode_head(const Versions::Snapshot& head);
Versions::Snapshot decode_head(std::string_view bytes);

std::string encode_model(const std::string& json);
std::string decode_model(std::string_view bytes);

/// A part of a subject or a key, for "SERVICE/PROTOCOL".
std::string topic_of(const std::string& title);
/// The service and the protocol. Throws if no daemon could have made the topic.
std::pair<std::string, std::string> names_in(const std::string& topic);

std::string random_name();

}  // namespace heddle
