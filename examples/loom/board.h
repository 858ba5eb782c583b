#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_start(void);
uint32_t board_ticks(void);  // Of 10 ms.
void board_mask(void);
void board_unmask(void);
void board_idle(void);
size_t board_write(const uint8_t* bytes, size_t count);

// The board calls these: from its timer's interrupt, when it is idle, and before it halts.
void on_timer(void);
void on_idle(void);
void on_halt(void);

#endif
