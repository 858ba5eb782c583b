// Arm's MPS2 with the AN386 image: a Cortex-M4 at 25 MHz.

#include "board.h"

#define UART ((volatile uint32_t*)0x40004000)
#define SYSTICK ((volatile uint32_t*)0xE000E010)

enum { UART_DATA, UART_STATE, UART_CONTROL, UART_DIVIDER = 4 };
enum { SYSTICK_CONTROL, SYSTICK_RELOAD };
enum { TICK_CYCLES = 25000 };  // The simulated loom runs ten times as fast as a real one.
enum { BURST_BYTES = 8 };

static volatile uint32_t ticks;

void arm_systick_isr(void) {
  ++ticks;
  on_timer();
}

void board_start(void) {
  UART[UART_DIVIDER] = 217;  // 115,200 baud
  UART[UART_CONTROL] = 1;
  SYSTICK[SYSTICK_RELOAD] = TICK_CYCLES - 1;
  SYSTICK[SYSTICK_CONTROL] = 7;
}

uint32_t board_ticks(void) { return ticks; }
void board_mask(void) { __asm__ volatile("cpsid i" : : : "memory"); }
void board_unmask(void) { __asm__ volatile("cpsie i" : : : "memory"); }
void board_idle(void) { on_idle(); }

size_t board_write(const uint8_t* bytes, size_t count) {
  size_t sent = 0;
  while (sent < count && sent < BURST_BYTES && (UART[UART_STATE] & 1) == 0)
    UART[UART_DATA] = bytes[sent++];
  return sent;
}

__attribute__((weak)) void on_idle(void) {}
__attribute__((weak)) void on_halt(void) {}
