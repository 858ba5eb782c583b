#pragma once

// Everything that the pass, the runtime and the collector must agree on.
//
// A traced process makes one sealed memfd, sends it to the collector in a `Hello`, and closes both
// descriptors. The file is sparse; the runtime reserves each part before it writes there.
//
//   | Header: 1 page | counters | catalog ... | Ring 0: 1 page | its records | Ring 1 | ...
//
// When that collector is gone, the process makes another file for the next one.
//
// The collector trusts none of it. "Program" and "collector" below name a field's only writer.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace heddle::wire {

/// Raise it with any change here, and with it the suffix of the probes' names.
inline constexpr std::uint32_t kVersion = 2;

// ---- Records ----

/// A null handle. Integer handles use it for -1, since 0 is a valid descriptor.
inline constexpr std::uint64_t kNoObject = ~std::uint64_t{0};

/// One byte stands for a label or an outcome: the position of its name, or one of these.
namespace code {
inline constexpr std::uint8_t kMaxNames = 125;
inline constexpr std::uint8_t kOther = 125;       ///< Has no name, and is too large to show.
inline constexpr std::uint8_t kThrow = 126;       ///< An exception left the call.
inline constexpr std::uint8_t kUnfinished = 127;  ///< A jump, a crash or an exit left the call.
inline constexpr std::uint8_t kFirstSmall = 128;  ///< From here on, the values -64 to 63.
inline constexpr int kSmallest = -64;
}  // namespace code

enum class Phase : std::uint8_t {
  kWhole,  ///< A call, numbered when it returned.
  kEnter,  ///< With several threads, a call is also numbered before it starts.
  kLeave,  ///< Closes the ring's innermost `kEnter`.
  kBlur,   ///< No call: something untraceable happened to the object.
};

// A record's word, from the lowest bit: outcome:8 label:8 site:19 phase:2 inner:1 lost:1 number:25.
inline constexpr int kLabelShift = 8;
inline constexpr int kSiteShift = 16;
inline constexpr int kPhaseShift = 35;
inline constexpr int kInnerShift = 37;
inline constexpr int kLostShift = 38;
inline constexpr int kNumberShift = 39;
inline constexpr std::uint32_t kMaxSites = 1U << (kPhaseShift - kSiteShift);
inline constexpr std::uint32_t kNumberMask = (1U << (64 - kNumberShift)) - 1;

constexpr std::uint64_t phase_bits(Phase phase) {
  return static_cast<std::uint64_t>(phase) << kPhaseShift;
}
constexpr std::uint64_t with_phase(std::uint64_t word, Phase phase) {
  // A blur that was also inner would read as a value.
  if (phase == Phase::kBlur) word &= ~(std::uint64_t{1} << kInnerShift);
  return (word & ~phase_bits(Phase::kBlur)) | phase_bits(phase);
}
constexpr std::uint64_t with_outcome(std::uint64_t word, std::uint8_t outcome) {
  return (word & ~std::uint64_t{0xFF}) | outcome;
}

/// Sampled values go before their call's last record, 32 bits to a record, in place of the step. A
/// value that needs more sends its upper half first, and that record has the next bit set.
inline constexpr std::uint64_t kValueBits = phase_bits(Phase::kBlur) | std::uint64_t{1}
                                                                           << kInnerShift;
inline constexpr std::uint64_t kUpperHalf = std::uint64_t{1} << 32;

struct Record {
  std::uint64_t object;
  std::uint64_t word;

  std::uint8_t outcome() const { return static_cast<std::uint8_t>(word); }
  std::uint8_t label() const { return static_cast<std::uint8_t>(word >> kLabelShift); }
  std::uint32_t site() const { return (word >> kSiteShift) & (kMaxSites - 1); }
  /// Site, label and outcome together.
  std::uint64_t step() const { return word & ((std::uint64_t{1} << kPhaseShift) - 1); }
  Phase phase() const { return static_cast<Phase>((word >> kPhaseShift) & 3); }
  /// Made inside a create that had not yet returned its object, which may be this one.
  bool inner() const { return ((word >> kInnerShift) & 1) != 0; }
  bool is_value() const { return (word & kValueBits) == kValueBits; }
  /// A record that belonged on this counter was dropped since the last number was taken.
  bool lost() const { return ((word >> kLostShift) & 1) != 0; }
  std::uint32_t number() const { return static_cast<std::uint32_t>(word >> kNumberShift); }
};
static_assert(sizeof(Record) == 16);

// ---- Order ----

/// Order matters for each object only, so objects are spread over counters that seldom contend.
/// Every process reserves them all as it attaches, which is the reason not to have more.
inline constexpr int kStripeBits = 14;
inline constexpr std::size_t kStripes = std::size_t{1} << kStripeBits;

/// Its upper bits depend on all of `value`.
constexpr std::uint64_t mix(std::uint64_t value) { return value * 0x9E37'79B9'7F4A'7C15; }
/// Objects in one cache line contend anyway, so they share a counter. Small handles are no
/// addresses.
constexpr std::size_t stripe_of(std::uint64_t object) {
  return mix(object >> 24 != 0 ? object >> 6 : object) >> (64 - kStripeBits);
}

/// Program. Twice the next number, plus the LOST bit: the top of a record's word, ready to shift.
struct alignas(64) Counter {
  std::atomic<std::uint32_t> value;
  std::array<std::atomic<std::uint64_t>, 7> sampled;  ///< The objects traced, if not all are.
};

// ---- Rings ----

/// A described call that has started and not returned.
struct OpenCall {
  std::uint64_t object;
  std::uint64_t token;   ///< The word of its closing record, with its depth as the outcome.
  std::uintptr_t frame;  ///< Lets a later probe see that a jump has left the call.
  std::uint32_t traits;
};
inline constexpr std::size_t kMaxOpenCalls = 112;

inline constexpr std::uint64_t kNever = ~std::uint64_t{0};

/// One thread writes it and the collector reads it. Positions count records and never wrap.
struct Ring {
  // Program. A probe sets `busy`, takes a number, writes the record, advances `tail`, and clears
  // `busy`. So a number that no ring holds while none is busy will never come.
  std::atomic<std::uint64_t> tail;
  std::atomic<std::uintptr_t> busy;  ///< The frame of the probe at work, or 0.
  std::uint64_t limit;               ///< How far `tail` may go before `head` is read again.
  std::uint64_t mask;
  Counter* counters;
  struct Header* header;                    ///< Null until a collector has been found.
  const std::atomic<std::uint32_t>* alarm;  ///< Its header's `collector`, or else `no_collector`.
  std::atomic<std::uint32_t> depth;
  /// While a process has one thread and one ring and has dropped nothing, its records are in order
  /// without numbers. Anyone may clear this; the next probe then sets `numbered_from`.
  std::atomic<bool> is_alone;
  std::atomic<std::uint64_t> numbered_from;
  std::atomic<std::uint32_t> no_collector;
  std::atomic<std::uint64_t> missed;  ///< Calls made while there was none.
  std::uint64_t number;
  std::uint64_t draws;  ///< Of sampling.
  /// The collector reads these after the process dies, to find the call that it died in.
  std::array<OpenCall, kMaxOpenCalls> open;

  // Collector.
  alignas(128) std::atomic<std::uint64_t> head;
};

// `Header::collector` holds the collector's thread id once it has accepted the file. It is a robust
// futex, so the kernel sets `kGone` if the collector is killed. Probes take their short path only
// while neither of these bits is set.
inline constexpr std::uint32_t kGone = 0x4000'0000;
inline constexpr std::uint32_t kTakeCare = 0x8000'0000;  ///< Alone: not yet accepted.

/// One object in this many is traced; 0 means none.
using Sampling = std::uint32_t;

struct Header {
  // Program.
  std::atomic<std::uint64_t> catalog_bytes;  ///< One JSON line for each module; only grows.
  std::atomic<std::uint32_t> ring_count;     ///< Raised once the new ring is ready.
  std::atomic<std::int32_t> running_copies;  ///< Of the runtime; 0 after a normal exit.
  std::atomic<std::uint64_t> dropped;        ///< Calls not recorded; the collector takes them off.
  std::atomic<std::uint32_t> blind;          ///< Set when calls go unrecorded and uncounted.
  std::atomic<std::uint32_t> lost_children;  ///< Forks that could not attach; written by them.

  Sampling sampling;  ///< Fixed for this file.
  // Collector.
  std::atomic<std::uint32_t> collector;
  std::atomic<Sampling> next_sampling;  ///< For the file that the program makes once it is gone.
};

/// The largest page size of any supported kernel, so that every part can be mapped alone.
inline constexpr std::size_t kPage = std::size_t{64} << 10;
inline constexpr std::size_t kCountersOffset = 4096;
inline constexpr std::size_t kCatalogOffset = kPage + kStripes * sizeof(Counter);
inline constexpr std::size_t kMaxCatalogBytes = std::size_t{32} << 20;
inline constexpr std::size_t kRecordsOffset = 4096;

/// The first rings hold about 0.3 ms of the fastest writer, which lets the collector take batches.
/// A process with more threads than that is not running them all at full speed.
inline constexpr std::size_t kLargeRings = 64;
inline constexpr std::size_t kMaxRings = 8192;

constexpr std::size_t ring_capacity(std::size_t ring) { return ring < kLargeRings ? 65536 : 2048; }
constexpr std::size_t ring_bytes(std::size_t ring) {
  return kRecordsOffset + ring_capacity(ring) * sizeof(Record);
}
constexpr std::size_t ring_offset(std::size_t ring) {
  const auto padded = [](std::size_t bytes) { return (bytes + kPage - 1) / kPage * kPage; };
  const std::size_t large = ring < kLargeRings ? ring : kLargeRings;
  return kCatalogOffset + kMaxCatalogBytes + large * padded(ring_bytes(0)) +
         (ring - large) * padded(ring_bytes(kLargeRings));
}

inline Record* records_of(Ring& ring) {
  return reinterpret_cast<Record*>(reinterpret_cast<char*>(&ring) + kRecordsOffset);
}
inline Counter* counters_of(Header& header) {
  return reinterpret_cast<Counter*>(reinterpret_cast<char*>(&header) + kCountersOffset);
}

static_assert(sizeof(Ring) <= kRecordsOffset && sizeof(Header) <= kCountersOffset);
static_assert(kLargeRings * ring_capacity(0) + kMaxRings * ring_capacity(kLargeRings) < kNumberMask,
              "two pending records must never share a number");

// ---- Attaching ----

/// The collector's socket: a path, or an abstract name after '@'.
inline constexpr const char* kSocketVariable = "HEDDLE_SOCKET";
/// Set by `heddle run` to a secret that admits the process. A full ring then waits, not drops.
inline constexpr const char* kRunVariable = "HEDDLE_RUN";

/// Names the service to a daemon; the program's own name does by default.
inline constexpr const char* kServiceVariable = "HEDDLE_SERVICE";
using ServiceName = std::array<char, 64>;
using Secret = std::array<char, 33>;

struct Hello {
  std::uint32_t version;
  std::int32_t error;     ///< Why no memfd comes with it, as an errno.
  std::uint32_t is_late;  ///< There may be objects already: it has forked, or it ran untraced.
  std::uint64_t missed;   ///< Calls since the last file that no collector has counted.
  Secret secret;
  ServiceName service;
};

// ---- What the pass emits ----

inline constexpr std::uint32_t kOff = 0;
inline constexpr std::uint32_t kUnregistered = ~std::uint32_t{0};

/// One for each instrumented translation unit.
struct Module {
  std::atomic<std::uint32_t> first_site;  ///< Or `kOff` or `kUnregistered`.
  std::uint32_t site_count;
  const char* catalog;  ///< Its protocols, calls and sites as one line of JSON.
  std::uint64_t catalog_bytes;
};

/// For a board the pass fills two sections that take no flash. One has a byte for each site, so the
/// linker numbers them. The other has, for each module, its first site and its seed as 32-bit
/// words, and then its catalog.
inline constexpr const char* kSitesSection = ".heddle.sites";
inline constexpr const char* kCatalogSection = ".heddle.catalog.1";

inline constexpr std::size_t kMaxFields = 64;

/// On the stack of a probe that reads fields. Only as many values as there are fields exist.
struct Sample {
  std::atomic<std::uint64_t>* pin;
  alignas(8) int saved_errno;
  alignas(8) std::array<std::int64_t, kMaxFields> values;
};

/// What a probe needs to know of its call. The other bits are a hash of the protocol's name.
namespace trait {
inline constexpr std::uint32_t kCreates = 1;
inline constexpr std::uint32_t kDestroys = 2;
inline constexpr std::uint32_t kKeptWhenNested = 4;
inline constexpr std::uint32_t kHasCreate = 8;  ///< Its protocol has.
/// A lock or an unlock. The lock itself orders these, so they are numbered once, while it is held.
inline constexpr std::uint32_t kLocks = 16;
// Set by the runtime on an open call.
inline constexpr std::uint32_t kNotSampled = 32;
inline constexpr std::uint32_t kCarriedOver = 64;  ///< It began under an earlier file.
inline constexpr std::uint32_t kProtocolMask = ~std::uint32_t{127};
}  // namespace trait

}  // namespace heddle::wire

extern "C" {

/// Runs before the module's other constructors.
void heddle_register_v2(heddle::wire::Module* module);

/// `call` holds the site within the module and the label, placed as in a record's word. Returns
/// the token for `leave`, or 0 if the call is not recorded.
std::uint64_t heddle_enter_v2(heddle::wire::Module* module, std::uint64_t call,
                              std::uint64_t object, std::uint32_t traits);
void heddle_leave_v2(std::uint64_t token, std::uint64_t object, std::uint32_t outcome);

/// Whether the object is alive, in which case a destroy waits until `sample` has been called.
std::uint32_t heddle_pin_v2(heddle::wire::Sample* sample, std::uint64_t object,
                            std::uint32_t is_new);
void heddle_sample_v2(heddle::wire::Sample* sample, std::uint32_t count, std::uint64_t token,
                      std::uint64_t object);
/// Sends one more value: after the fields, a new object's parent, and then the time.
void heddle_value_v2(std::uint64_t token, std::uint64_t object, std::int64_t value);

/// The monotonic clock, in microseconds.
std::int64_t heddle_now_v2();
/// Precedes the destroy of an object that has fields.
void heddle_expel_v2(std::uint64_t object);
/// Follows a call that returns twice, such as `setjmp`, and surrounds `vfork`.
void heddle_resume_v2(std::uint32_t in_vfork_child);

/// The handle of `object = "thread"`, which no later thread shares.
std::uint64_t heddle_thread_v2();
}
