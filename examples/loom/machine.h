// The loom's actuators and sensors.

#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>
#include <stdint.h>

enum shed { SHED_CLOSED, SHED_OPEN };
enum cause { BY_OPERATOR, BY_WARP_BREAK, BY_WEFT_BREAK };

struct stop {
  enum cause cause;
  uint32_t at_pick;
};

void power_on(void);
void drive_home(void);
void drive_start(void);
void drive_stop(const struct stop* stop);
void emergency_stop(void);
void emergency_reset(void);

void dobby_select(uint16_t shafts);
void shed_move(enum shed position);
void pick(void);
void beat(void);
void take_up(void);
void pick_find(void);  // Runs back to the shed of the broken pick, and then home.

bool guard_is_open(void);
bool motion_is_done(void);
bool weft_is_across(void);
bool warp_is_broken(void);
bool start_is_pressed(void);
bool stop_is_pressed(void);
bool emergency_is_pressed(void);

// Of the simulation: lets 10 ms pass.
void machine_advance(void);

#endif
