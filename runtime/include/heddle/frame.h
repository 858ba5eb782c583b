// What the pass, a board and the host agree on. A board sends frames of little-endian words:
//
//   head:     mark:8 words:8 previous:16   `previous` is from the checksum of the frame before
//   number:   the events before this frame since the reset, with those that were dropped
//   events:   site:14 manner:2 outcome:8 ticks:8, then those of these that apply:
//             the ticks, if they do not fit; the object; the label, if there is an outcome too
//   checksum: of the events, each with its site's salt, then of the head and the number
//
// A salt is not sent, so frames pass only against the ELF file that made them.

#ifndef HEDDLE_FRAME_H
#define HEDDLE_FRAME_H

#include <stdint.h>

#define HEDDLE_FRAME_MARK 0xA1u  // Its lower half is the format's version.
#define HEDDLE_FRAME_FULL 32u    // A frame is closed once its events have this many words.
#define HEDDLE_FRAME_WORDS (2u + HEDDLE_FRAME_FULL + 3u + 1u)
#define HEDDLE_MANY_TICKS 255u
#define HEDDLE_MANNER_SHIFT 14
#define HEDDLE_OUTCOME_SHIFT 16
#define HEDDLE_TICKS_SHIFT 24

// An event's manner.
#define HEDDLE_PLAIN 0u
#define HEDDLE_INNER 1u       // Inside a create that has yet to return its object.
#define HEDDLE_OVERLAPPED 2u  // It raced with an interrupt's call, so its place is unknown.
#define HEDDLE_BLURRED 3u     // No event: the API destroyed the object by itself.
#define HEDDLE_SILENT 4u      // Not recorded.

// A call's traits: these flags, the label, and the salt.
#define HEDDLE_TIMED 1u
#define HEDDLE_HAS_OBJECT 2u
#define HEDDLE_HAS_LABEL 4u
#define HEDDLE_ON_CHANGE 8u
#define HEDDLE_KEPT_WHEN_NESTED 16u
#define HEDDLE_DESTROYS 32u
#define HEDDLE_CREATES 64u
#define HEDDLE_NEEDS_CREATE 128u  // Its protocol has one.
#define HEDDLE_LABEL_SHIFT 8
#define HEDDLE_SALT_SHIFT 16

// A gate's word, which describes a protocol's innermost open call. Zero if there is none.
#define HEDDLE_ACTS 1u       // It does more than observe.
#define HEDDLE_DISTURBED 2u  // An interrupt has recorded an event meanwhile.
#define HEDDLE_MAKING 4u     // It has yet to return its object.
#define HEDDLE_CONTEXT_SHIFT 3
#define HEDDLE_KEY_SHIFT 13  // A hash of the object.

// Most calls on a global object need only the first and the fifth flag. Their `before` has no key,
// so those flags and the salt take its place, and all arguments fit into registers.
#define HEDDLE_SHORT_TIMED 0x2000u
#define HEDDLE_SHORT_KEPT 0x4000u

static inline uint32_t heddle_digest(uint32_t sum, uint32_t word, uint32_t salt) {
  return ((salt + (sum << 15 | sum >> 17)) ^ word) * 0x9E3779B1u;
}

static inline uint32_t heddle_salt(uint32_t module_seed, uint32_t site) {
  return heddle_digest(heddle_digest(module_seed, site, 0), 0, 0) >> HEDDLE_SALT_SHIFT;
}

#endif
