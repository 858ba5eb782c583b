// All that tracing adds to the firmware.

#define HEDDLE_FRAMES 8
#include <heddle/board.h>

#include "board.h"

void on_idle(void) { heddle_drain(board_write); }

void on_halt(void) {
  heddle_flush();
  while (!heddle_drain(board_write)) continue;
}
