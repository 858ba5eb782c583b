#include "service/fleet/shared_versions.h"

#include <zlib.h>

#include "service/fleet/messages.h"

namespace heddle {
namespace {

using Snapshot = Versions::Snapshot;

std::string hash_of(const std::string& text) {
  return fmt::format("{:08x}{:x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()),
                     text.size());
}

std::string model_key(const std::string& topic, const std::string& hash) {
  return fmt::format("model.{}.{}", topic, hash);
}

std::map<std::string, std::string> by_hash(const Snapshot& snapshot) {
  std::map<std::string, std::string> models;
  for (const auto& [version, json] : snapshot.models) models[hash_of(json)] = json;
  return models;
}

std::string head_of(Snapshot snapshot) {
  for (auto& [version, json] : snapshot.models) json = hash_of(json);
  return encode_head(snapshot);
}

}  // namespace

std::uint64_t SharedVersions::pull(Broker& broker, Registry::Protocol& protocol) {
  const std::string topic = topic_of(protocol.title());
  const Broker::Entry head = broker.get("head." + topic);
  if (head.revision == 0 || heads_[&protocol] == head.value) return head.revision;
  std::map<std::string, std::string> known = by_hash(protocol.versions.snapshot());
  try {
    Snapshot snapshot = decode_head(head.value);
    for (auto& [version, hash] : snapshot.models) {
      if (!known.contains(hash))
        known[hash] = decode_model(broker.get(model_key(topic, hash)).value);
      hash = known[hash];
    }
    protocol.versions.restore(snapshot);
  } catch (const Error& error) {
    throw Error("{}: cannot take over the fleet's models, and keeps those that it has: {}",
                protocol.title(), error.what());
  }
  heads_[&protocol] = head.value;
  return head.revision;
}

void SharedVersions::pull(Registry::Protocol& protocol) {
  const std::scoped_lock lock(mutex_);
  pull(*uplink_.broker(), protocol);
}

void SharedVersions::change(Registry::Protocol& protocol, const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Broker> broker = uplink_.broker();
  const std::string topic = topic_of(protocol.title());
  const std::uint64_t revision = pull(*broker, protocol);
  const Snapshot before = protocol.versions.snapshot();
  work();
  const Snapshot after = protocol.versions.snapshot();
  const std::map<std::string, std::string> old_models = by_hash(before);
  const std::map<std::string, std::string> new_models = by_hash(after);
  try {
    for (const auto& [hash, json] : new_models) {
      if (revision == 0 || !old_models.contains(hash))
        broker->put(model_key(topic, hash), encode_model(json));
    }
    if (!broker->replace("head." + topic, head_of(after), revision))
      throw Error("{} was changed elsewhere just now; try again", protocol.title());
  } catch (const Error&) {
    protocol.versions.restore(before);
    throw;
  }
  heads_[&protocol] = head_of(after);
  broker->announce(topic);
  for (const auto& [hash, json] : old_models) {
    if (!new_models.contains(hash)) broker->erase(model_key(topic, hash));
  }
}

}  // namespace heddle
