// The runtime for a board with no OS and no heap, in C99. One file of the firmware says
//
//   #define HEDDLE_FRAMES 8  // the ring's size, a power of two; a frame takes 152 bytes
//   #include <heddle/board.h>
//
// and calls `heddle_drain` when it has time. When the ring is full, events are dropped and counted.

#ifndef HEDDLE_BOARD_H
#define HEDDLE_BOARD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Sends what it can without waiting, and returns how many bytes that was.
typedef size_t (*heddle_writer)(const uint8_t* bytes, size_t count);

// Passes on the frames that are closed. Returns 0 if `write` left some. Call it from one context.
int heddle_drain(heddle_writer write);

// Closes the open frame, so that the next drain sends every event so far. It costs 12 bytes.
void heddle_flush(void);

#ifdef HEDDLE_FRAMES
#include <heddle/gate.h>

#if HEDDLE_FRAMES < 2 || (HEDDLE_FRAMES & (HEDDLE_FRAMES - 1)) != 0
#error "HEDDLE_FRAMES must be a power of two, and at least 2"
#endif

uint32_t heddle_open_v1(heddle_gate* gate, uint32_t call);
void heddle_close_v1(heddle_gate* gate, uint32_t before, uint32_t word, uint32_t traits,
                     uint32_t now, uintptr_t object);
void heddle_close_short_v1(heddle_gate* gate, uint32_t before, uint32_t word, uint32_t now);

static uint32_t heddle_ring[HEDDLE_FRAMES][HEDDLE_FRAME_WORDS];

static struct {
  uint32_t* cursor;  // Null while no frame is open.
  uint32_t* full;
  uint32_t sum;
  uint32_t time;
  uint32_t number;  // Of the next event, less the words in the open frame.
  uint32_t previous;
  uint32_t announced;  // The number that the closed frames reach.
  volatile uint32_t closed;
  volatile uint32_t sent;
  uint32_t sent_bytes;
} heddle_state;

// Closes the open frame, if any, and opens the next if it is free.
__attribute__((noinline)) static void heddle_turn(void) {
  uint32_t* frame = heddle_ring[heddle_state.closed % HEDDLE_FRAMES];
  if (heddle_state.cursor != NULL) {
    const uint32_t words = (uint32_t)(heddle_state.cursor - frame - 2);
    frame[0] = HEDDLE_FRAME_MARK | words << 8 | heddle_state.previous << 16;
    *heddle_state.cursor = heddle_state.previous =
        heddle_digest(heddle_digest(heddle_state.sum, frame[0], 0), frame[1], 0);
    heddle_state.announced = heddle_state.number += words;
    frame = heddle_ring[++heddle_state.closed % HEDDLE_FRAMES];
  }
  heddle_state.cursor = heddle_state.full = NULL;
  if (heddle_state.closed - heddle_state.sent == HEDDLE_FRAMES) return;
  frame[1] = heddle_state.number;
  heddle_state.sum = 0;
  heddle_state.cursor = frame + 2;
  heddle_state.full = frame + 2 + HEDDLE_FRAME_FULL;
}

__attribute__((noinline)) static void heddle_put(uint32_t word, uint32_t salt) {
  *heddle_state.cursor++ = word;
  heddle_state.sum = heddle_digest(heddle_state.sum, word, salt);
  --heddle_state.number;
}

uint32_t heddle_open_v1(heddle_gate* gate, uint32_t call) { return heddle_gate_open(gate, call); }

__attribute__((noinline)) void heddle_close_v1(heddle_gate* gate, uint32_t before, uint32_t word,
                                               uint32_t traits, uint32_t now, uintptr_t object) {
  const uint32_t saved = HEDDLE_LOCK();
  const uint32_t manner = heddle_gate_close(gate, before, word, traits, (uint32_t*)object);
  if (manner != HEDDLE_SILENT) {
    if ((uintptr_t)heddle_state.cursor >= (uintptr_t)heddle_state.full) heddle_turn();
    ++heddle_state.number;
    if (heddle_state.cursor != NULL) {
      const uint32_t ticks = traits & HEDDLE_TIMED ? now - heddle_state.time : 0;
      heddle_state.time += ticks;
      word |= (ticks < HEDDLE_MANY_TICKS ? ticks : HEDDLE_MANY_TICKS) << HEDDLE_TICKS_SHIFT;
      heddle_put(word | manner << HEDDLE_MANNER_SHIFT, traits >> HEDDLE_SALT_SHIFT);
      if (ticks >= HEDDLE_MANY_TICKS) heddle_put(ticks, 0);
      if (traits & HEDDLE_HAS_OBJECT) heddle_put((uint32_t)object, 0);
      if (traits & HEDDLE_HAS_LABEL) heddle_put(traits >> HEDDLE_LABEL_SHIFT & 0xFFu, 0);
    }
  }
  HEDDLE_UNLOCK(saved);
}

__attribute__((noinline)) static void heddle_close_long(heddle_gate* gate, uint32_t before,
                                                        uint32_t word, uint32_t now) {
  const uint32_t traits = before >> HEDDLE_SALT_SHIFT << HEDDLE_SALT_SHIFT |
                          (before & HEDDLE_SHORT_TIMED ? HEDDLE_TIMED : 0) |
                          (before & HEDDLE_SHORT_KEPT ? HEDDLE_KEPT_WHEN_NESTED : 0);
  heddle_close_v1(gate, before % HEDDLE_SHORT_TIMED, word, traits, now, 0);
}

void heddle_close_short_v1(heddle_gate* gate, uint32_t before, uint32_t word, uint32_t now) {
  const uint32_t saved = HEDDLE_LOCK();
  uint32_t* const cursor = heddle_state.cursor;
  const uint32_t time = before & HEDDLE_SHORT_TIMED ? now : heddle_state.time;
  const uint32_t ticks = time - heddle_state.time;
  if (before % HEDDLE_SHORT_TIMED == 0 && (*gate & ~HEDDLE_ACTS) == HEDDLE_OWN_CONTEXT() &&
      ticks < HEDDLE_MANY_TICKS && (uintptr_t)cursor < (uintptr_t)heddle_state.full) {
    *gate = 0;
    *cursor = word |= ticks << HEDDLE_TICKS_SHIFT;
    heddle_state.cursor = cursor + 1;
    heddle_state.sum = heddle_digest(heddle_state.sum, word, before >> HEDDLE_SALT_SHIFT);
    heddle_state.time = time;
    HEDDLE_UNLOCK(saved);
    return;
  }
  HEDDLE_UNLOCK(saved);
  heddle_close_long(gate, before, word, now);
}

void heddle_flush(void) {
  const uint32_t saved = HEDDLE_LOCK();
  // After a drop an empty frame goes out, to say how many were dropped.
  if (heddle_state.cursor == NULL) heddle_turn();
  if (heddle_state.announced != heddle_state.number ||
      (uintptr_t)heddle_state.full - (uintptr_t)heddle_state.cursor != 4u * HEDDLE_FRAME_FULL)
    heddle_turn();
  HEDDLE_UNLOCK(saved);
}

int heddle_drain(heddle_writer write) {
  for (; heddle_state.sent != heddle_state.closed; ++heddle_state.sent) {
    __asm__ volatile("" : : : "memory");
    const uint8_t* const frame = (const uint8_t*)heddle_ring[heddle_state.sent % HEDDLE_FRAMES];
    const uint32_t bytes = 4u * (frame[1] + 3u);
    heddle_state.sent_bytes +=
        (uint32_t)write(frame + heddle_state.sent_bytes, bytes - heddle_state.sent_bytes);
    if (heddle_state.sent_bytes < bytes) return 0;
    heddle_state.sent_bytes = 0;
    __asm__ volatile("" : : : "memory");
  }
  return 1;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
