// A dobby loom's controller. The timer's interrupt watches the sensors and the emergency stop, and
// the main loop sequences the motions, one step a tick.

#include <heddle/event.h>
#include <stdlib.h>

#include "board.h"
#include "machine.h"

enum phase {
  // Standing.
  TRIPPED,
  UNHOMED,
  STOPPED,
  WARP_BROKEN,
  WEFT_BROKEN,
  WEFT_MENDED,
  // Running.
  HOMING,
  READY,
  SELECTED,
  OPENING,
  OPEN,
  IN_FLIGHT,
  WEFT_LOST,
  INSERTED,
  CLOSING,
  CLOSED,
  BEATEN,
  TAKEN_UP,
};

static const uint16_t twill[] = {0x3333, 0x6666, 0xCCCC, 0x9999};
enum { ROWS = sizeof twill / sizeof *twill };

static volatile enum phase phase = UNHOMED;
static volatile uint32_t phase_began;
static volatile uint32_t picks;
static unsigned row;

static void enter(enum phase next) {
  phase = next;
  phase_began = board_ticks();
}

void pattern_advance(void) { row = (row + 1) % ROWS; }

static void stop(enum cause cause, enum phase next) {
  drive_stop(&(struct stop){cause, picks});
  enter(next);
}

void on_timer(void) {
  machine_advance();
  if (phase >= HOMING && emergency_is_pressed()) {
    emergency_stop();
    enter(TRIPPED);
  }
  if (!motion_is_done()) return;
  if (phase == HOMING) {
    HEDDLE_EVENT("loom", "home_found");
    enter(STOPPED);
  } else if (phase == OPENING) {
    HEDDLE_EVENT("loom", "shed_open");
    enter(OPEN);
  } else if (phase == CLOSING) {
    HEDDLE_EVENT("loom", "shed_closed");
    enter(CLOSED);
  } else if (phase == IN_FLIGHT && weft_is_across()) {
    HEDDLE_EVENT("loom", "weft_arrived");
    enter(INSERTED);
  } else if (phase == IN_FLIGHT) {
    HEDDLE_EVENT("loom", "weft_break");
    enter(WEFT_LOST);
  }
}

static void stand(bool guard_open) {
  const bool may_start = start_is_pressed() && !guard_open;
  switch (phase) {
    case UNHOMED:
      if (may_start) drive_home(), enter(HOMING);
      break;
    case STOPPED:
      if (may_start) drive_start(), enter(READY);
      break;
    case WARP_BROKEN:
      if (warp_is_broken()) break;
      HEDDLE_EVENT("loom", "warp_tied");
      enter(STOPPED);
      break;
    case WEFT_BROKEN:
      if (guard_open) enter(WEFT_MENDED);
      break;
    case WEFT_MENDED:
      if (may_start) pick_find(), enter(HOMING);
      break;
    default:
      break;
  }
}

static void weave(void) {
  switch (phase) {
    case READY:
      if (warp_is_broken()) {
        stop(BY_WARP_BREAK, WARP_BROKEN);
      } else if (stop_is_pressed()) {
        stop(BY_OPERATOR, STOPPED);
      } else {
        dobby_select(twill[row]), enter(SELECTED);
      }
      break;
    case SELECTED:
      shed_move(SHED_OPEN), enter(OPENING);
      break;
    case OPEN:
      pick(), enter(IN_FLIGHT);
      break;
    case WEFT_LOST:
      stop(BY_WEFT_BREAK, WEFT_BROKEN);
      break;
    case INSERTED:
      shed_move(SHED_CLOSED), enter(CLOSING);
      break;
    case CLOSED:
      beat(), enter(BEATEN);
      break;
    case BEATEN:
      take_up(), enter(TAKEN_UP);
      break;
    case TAKEN_UP:
      pattern_advance(), enter(READY);
      ++picks;
      break;
    default:
      break;
  }
}

static void step(void) {
  if (phase == TRIPPED) {
    if (!emergency_is_pressed()) emergency_reset(), enter(UNHOMED);
    return;
  }
  const bool guard_open = guard_is_open();
  if (phase < HOMING) {
    stand(guard_open);
  } else if (board_ticks() != phase_began) {
    weave();
  }
}

int main(void) {
  power_on();
  step();
  board_start();
  while (picks < PICKS) {
    // An emergency stop must not fall between a look at the phase and the motion that it allows.
    board_mask();
    step();
    board_unmask();
    board_idle();
  }
  board_mask();
  on_halt();
  exit(0);
}
