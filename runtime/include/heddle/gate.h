// Decides which calls on a board are events, for the tracer and for a monitor that the pass feeds.
// Each protocol has a gate: a word that a call sets as it begins, and puts back as it ends.

#ifndef HEDDLE_GATE_H
#define HEDDLE_GATE_H

#include <heddle/frame.h>

// HEDDLE_LOCK() masks interrupts and gives what HEDDLE_UNLOCK(saved) needs to undo that.
// HEDDLE_CONTEXT() is 0 in the main loop, and a number below 512 in each interrupt.
#if defined(HEDDLE_LOCK)
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
static inline uint32_t heddle_mask(void) {
  uint32_t saved;
  __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(saved) : : "memory");
  return saved;
}
static inline uint32_t heddle_exception(void) {
  uint32_t number;
  __asm__("mrs %0, ipsr" : "=r"(number));
  return number;
}
#define HEDDLE_LOCK() heddle_mask()
#define HEDDLE_UNLOCK(saved) __asm__ volatile("msr primask, %0" : : "r"(saved) : "memory")
#define HEDDLE_CONTEXT() heddle_exception()
#else
#error "define HEDDLE_LOCK(), HEDDLE_UNLOCK(saved) and HEDDLE_CONTEXT() for this processor"
#endif

#define HEDDLE_CONTEXT_MASK ((1u << HEDDLE_KEY_SHIFT) - (1u << HEDDLE_CONTEXT_SHIFT))
#define HEDDLE_OWN_CONTEXT() (((uint32_t)HEDDLE_CONTEXT() + 1u) << HEDDLE_CONTEXT_SHIFT)

typedef volatile uint32_t heddle_gate;

// Returns what `heddle_gate_close` needs as `before`.
static inline uint32_t heddle_gate_open(heddle_gate* gate, uint32_t call) {
  const uint32_t before = *gate;
  *gate = (call + HEDDLE_OWN_CONTEXT()) | (before & HEDDLE_ACTS);
  return before;
}

// Returns the call's manner. The caller holds the lock. Under HEDDLE_ON_CHANGE, `last` is of the
// call's latest event.
static inline uint32_t heddle_gate_close(heddle_gate* gate, uint32_t before, uint32_t word,
                                         uint32_t traits, uint32_t* last) {
  const uint32_t context = HEDDLE_OWN_CONTEXT();
  const uint32_t call = *gate;
  uint32_t manner = HEDDLE_PLAIN;
  uint32_t disturbs = 0;
  if (before != 0 || (call & (HEDDLE_CONTEXT_MASK | HEDDLE_DISTURBED)) != context) {
    const int is_nested = (before & HEDDLE_CONTEXT_MASK) == context;
    const int is_same = before != 0 && ((before ^ call) >> HEDDLE_KEY_SHIFT) == 0 &&
                        ((before | call) & HEDDLE_MAKING) == 0;
    disturbs = is_same && !is_nested ? HEDDLE_DISTURBED : 0;
    if ((call & HEDDLE_CONTEXT_MASK) != context) {
      // Another task has taken the gate, so the call that `before` describes may be over.
      manner = HEDDLE_OVERLAPPED;
      before = disturbs = 0;
    } else if (is_nested && is_same && (traits & HEDDLE_KEPT_WHEN_NESTED) == 0) {
      manner = traits & HEDDLE_DESTROYS ? HEDDLE_BLURRED : HEDDLE_SILENT;
    } else if ((call & HEDDLE_DISTURBED) != 0 || (disturbs != 0 && (before & HEDDLE_ACTS) != 0)) {
      manner = HEDDLE_OVERLAPPED;
    } else if (is_nested && (before & HEDDLE_MAKING) != 0) {
      manner = HEDDLE_INNER;
    }
    if (before != 0) before |= call & HEDDLE_DISTURBED;
  }
  if ((traits & HEDDLE_ON_CHANGE) != 0 && manner != HEDDLE_SILENT) {
    const uint32_t result =
        (word & 0xFFu << HEDDLE_OUTCOME_SHIFT) | (traits & 0xFFu << HEDDLE_LABEL_SHIFT) | 1u;
    if (*last == result) manner = HEDDLE_SILENT;
    *last = result;
  }
  *gate = manner != HEDDLE_SILENT ? before | disturbs : before;
  return manner;
}

#endif
