// Stands in for the mechanics, the yarn and a weaver. They are far less reliable than real ones.

#include "machine.h"

static uint32_t seed = SEED;
static int moving, guard_open_for, emergency_for;
static bool running, homing, guard_wanted, weft_holds, warp_broken, starting, stopping;

static uint32_t below(uint32_t bound) {
  seed = seed * 1664525U + 1013904223U;
  return (seed >> 8) % bound;
}

static void move(int ticks) { moving = ticks + (int)below(2); }

void power_on(void) { running = false; }
void drive_home(void) { running = homing = true, move(20); }
void pick_find(void) { running = homing = true, move(20); }
void drive_start(void) { running = true, warp_broken = warp_broken || below(80) == 0; }
void drive_stop(const struct stop* stop) {
  running = stopping = false;
  guard_wanted = stop->cause != BY_OPERATOR;
}
void emergency_stop(void) { running = homing = false; }
void emergency_reset(void) { starting = false; }
void dobby_select(uint16_t shafts) { seed += shafts; }
void shed_move(enum shed position) { move(position == SHED_OPEN ? 2 : 1); }
void pick(void) { weft_holds = below(60) != 0, move(2); }
void beat(void) { warp_broken = warp_broken || below(80) == 0; }
void take_up(void) {}

bool guard_is_open(void) { return guard_open_for > 0; }
bool motion_is_done(void) { return moving == 0; }
bool weft_is_across(void) { return weft_holds; }
bool warp_is_broken(void) { return warp_broken; }
bool start_is_pressed(void) { return starting; }
bool stop_is_pressed(void) { return stopping; }
bool emergency_is_pressed(void) { return emergency_for > 0; }

void machine_advance(void) {
  if (moving > 0) --moving;
  if (homing && moving == 0) running = homing = false;
  if (emergency_for > 0) --emergency_for;
  starting = !running && below(8) == 0;
  if (running) {
    // The guard is locked.
    stopping = stopping || below(900) == 0;
    if (below(500) == 0) emergency_for = 5 + (int)below(40);
  } else if (guard_open_for > 0) {
    if (--guard_open_for == 3) warp_broken = guard_wanted = false;
  } else if (emergency_for == 0 && below(guard_wanted ? 10 : 25) == 0) {
    guard_open_for = 5 + (int)below(40);
  }
}
