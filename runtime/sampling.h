#pragma once

// Tracing one object in many. An object is chosen as it is made, and noted beside its counter.

#include "runtime/wire.h"

namespace heddle::runtime {

inline std::uint64_t sampling_key(std::uint64_t object, std::uint32_t traits) {
  return wire::mix(object) + (traits | ~wire::trait::kProtocolMask);
}

inline bool is_sampled(wire::Header& header, std::uint64_t object, std::uint32_t traits) {
  if (header.sampling == 0) return false;
  if ((traits & wire::trait::kHasCreate) == 0)
    return (wire::mix(object) >> 32) % header.sampling == 0;
  for (const auto& key : wire::counters_of(header)[wire::stripe_of(object)].sampled) {
    if (key.load(std::memory_order_relaxed) == sampling_key(object, traits)) return true;
  }
  return false;
}

/// Decides on a new object. Where an earlier one stops being traced, that shows as a loss.
inline bool choose(wire::Ring& ring, std::uint64_t object, std::uint32_t traits) {
  wire::Header& header = *ring.header;
  const std::uint64_t draws = ++ring.draws;
  if (header.sampling == 0) return false;
  const std::uint64_t random = wire::mix(draws + reinterpret_cast<std::uintptr_t>(&ring));
  const bool is_chosen = (random >> 32) % header.sampling == 0;
  const std::uint64_t key = sampling_key(object, traits);
  wire::Counter& counter = wire::counters_of(header)[wire::stripe_of(object)];
  std::atomic<std::uint64_t>* place = &counter.sampled[draws % counter.sampled.size()];
  for (auto& entry : counter.sampled) {
    if (entry == key || (entry == 0 && *place != key)) place = &entry;
  }
  if ((*place == key) != is_chosen && place->exchange(is_chosen ? key : 0) != 0) counter.value |= 1;
  return is_chosen;
}

}  // namespace heddle::runtime
