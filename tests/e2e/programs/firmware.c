// Firmware whose timer interrupts it anywhere. One of the macros picks what it does.

#include <heddle/event.h>
#include <stdlib.h>

#include "board.h"

#ifdef MONITOR
#define HEDDLE_FEED
#define valve_OBJECTS 3
#include "monitor.h"
void valve_violation(const valve_fault* fault) { exit(10 + (int)fault->verdict); }
#else
#define HEDDLE_FRAMES 4
#include <heddle/board.h>
#endif

struct valve {
  volatile int level;
};

static struct valve valves[2];
static volatile int is_lit, is_racing;
static volatile unsigned spin;

static void dawdle(void) {
  for (unsigned i = spin = (spin * 5 + 1) % 64; i > 0; --i) __asm__ volatile("");
}

int valve_level(struct valve* valve) { return valve->level; }
void valve_set(struct valve* valve, int level) { valve->level = level; }
int valve_turn(struct valve* valve, int way) {
  valve_set(valve, way);
  return way;
}
struct valve* valve_open(int number) {
  valve_set(&valves[number], 0);
  return &valves[number];
}
void valve_close(struct valve* valve) { valve->level = -1; }

void lamp_on(void) { is_lit = 1, dawdle(); }
void lamp_off(void) { dawdle(), is_lit = 0; }

void on_timer(void) {
  if (!is_racing) return;
  HEDDLE_EVENT("clock", "tick");
  if (is_lit) lamp_off();
}

static void drain(void) {
#ifndef MONITOR
  while (!heddle_drain(board_write)) continue;
#endif
}

int main(void) {
  board_start();
#if defined(RACE)
  is_racing = 1;
  for (int round = 0; round < 3000; ++round) {
    lamp_on();
    while (is_lit) HEDDLE_EVENT("idle", "spin"), drain(), dawdle();
    for (unsigned i = 0; i < spin % 13; ++i) dawdle();
  }
  is_racing = 0;
#elif defined(OVERFLOW)
  for (int round = 1; round <= 999; ++round) {
    lamp_on(), lamp_off();
    if (round % 250 == 0) HEDDLE_EVENT("idle", "spin"), drain();
  }
#else
  struct valve* const one = valve_open(0);
  struct valve* const other = valve_open(1);
  for (int i = 0; i < 6; ++i) {
    valve_level(one), valve_level(other);
    if (i == 2) valve_turn(one, 1);
  }
  valve_close(one), valve_close(other);
  valve_close(valve_open(0));
#ifdef MISUSE
  valve_turn(other, 0);  // misuse
#endif
#endif
#ifndef MONITOR
  drain(), heddle_flush(), drain();
#endif
  exit(0);
}
