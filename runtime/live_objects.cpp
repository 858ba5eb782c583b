// Which objects' fields may be read. A call does not prove that its object is alive: it may be the
// very misuse that Heddle looks for, or may have handed the object to a thread that frees it.

#include "runtime/live_objects.h"

#include "runtime/process.h"
#include "runtime/system.h"

namespace heddle::runtime {

/// An entry is a handle, shifted, plus its readers. An object that is pushed out is just not
/// sampled.
struct LiveObjects {
  static constexpr int kBucketBits = 17;
  using Bucket = std::array<std::atomic<std::uint64_t>, 8>;
  std::array<Bucket, std::size_t{1} << kBucketBits> buckets;
};

namespace {

constexpr std::uint64_t kReaders = 0xFF;
/// A getter that makes described calls must not be sampled in turn.
thread_local bool is_sampling;

std::uint64_t key_of(std::uint64_t object) { return (object + 1) * (kReaders + 1); }

LiveObjects::Bucket* bucket_of(std::uint64_t object) {
  std::atomic<LiveObjects*>& table = this_process()->session->live_objects;
  if (table == nullptr) {
    const KeepErrno keep;
    LiveObjects* none = nullptr;
    auto* const made = allocate<LiveObjects>();
    if (made != nullptr && !table.compare_exchange_strong(none, made)) unmap(made, sizeof *made);
  }
  return table != nullptr
             ? &table.load()->buckets[wire::mix(object) >> (64 - LiveObjects::kBucketBits)]
             : nullptr;
}

void admit(LiveObjects::Bucket& bucket, std::uint64_t key) {
  for (const auto& entry : bucket) {
    if ((entry & ~kReaders) == key) return;
  }
  for (const bool may_evict : {false, true}) {
    for (auto& entry : bucket) {
      std::uint64_t unread = may_evict ? entry & ~kReaders : 0;
      if (entry.compare_exchange_strong(unread, key)) return;
    }
  }
}

}  // namespace

void unpin(const wire::Sample& sample) {
  // The entry is gone if a destroy would wait no longer.
  std::uint64_t entry = *sample.pin;
  while ((entry & kReaders) != 0 && !sample.pin->compare_exchange_weak(entry, entry - 1)) {
  }
  is_sampling = false;
  errno = sample.saved_errno;
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

std::uint32_t heddle_pin_v2(heddle::wire::Sample* sample, std::uint64_t object,
                            std::uint32_t is_new) {
  LiveObjects::Bucket* const bucket =
      object != heddle::wire::kNoObject && !is_sampling ? bucket_of(object) : nullptr;
  if (bucket == nullptr) return 0;
  const std::uint64_t key = key_of(object);
  if (is_new != 0) admit(*bucket, key);
  for (auto& entry : *bucket) {
    for (std::uint64_t seen = entry; seen - key < kReaders;) {
      if (!entry.compare_exchange_weak(seen, seen + 1)) continue;
      sample->pin = &entry;
      sample->saved_errno = errno;
      is_sampling = true;
      return 1;
    }
  }
  return 0;
}

void heddle_expel_v2(std::uint64_t object) {
  // A reader that takes longer was left by a jump, or waits for a lock that this thread holds.
  constexpr int kMostPauses = 1000;
  constexpr long kPause = 1'000'000;
  LiveObjects::Bucket* const bucket =
      object != heddle::wire::kNoObject && this_process() != nullptr ? bucket_of(object) : nullptr;
  if (bucket == nullptr) return;
  const KeepErrno keep;
  const std::uint64_t key = key_of(object);
  for (auto& entry : *bucket) {
    for (int pauses = 0; (entry & ~kReaders) == key; ++pauses) {
      std::uint64_t expected =
          pauses < kMostPauses && !is_sampling ? key : key | (entry & kReaders);
      if (!entry.compare_exchange_strong(expected, 0))
        sleep_for(pauses < 8 ? kShortestPause : kPause);
    }
  }
}
