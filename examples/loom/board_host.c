// The loom as a program: the timer fires whenever the main loop is idle.

#include <stdio.h>

#include "board.h"

static uint32_t ticks;

void board_start(void) {}
uint32_t board_ticks(void) { return ticks; }
void board_mask(void) {}
void board_unmask(void) {}
size_t board_write(const uint8_t* bytes, size_t count) { return fwrite(bytes, 1, count, stdout); }
void on_halt(void) {}

void board_idle(void) {
  ++ticks;
  on_timer();
}
