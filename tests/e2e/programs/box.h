// A small library to trace. Its boxes come from a pool, so addresses are reused at once and a use
// after free does no damage.

#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Box Box;
typedef struct {
  long first, second;
} Pair;
typedef struct {
  long values[8];
} Report;

Box* box_new(void);
Box* box_new_filled(void);  // Calls box_new and box_put.
Box* box_fail(void);
int box_open(Box** out, int status);
int box_put(Box* box, int mode);  // Returns its mode.
int box_put_twice(Box* box);      // Calls box_put.
bool box_empty(Box* box);
void box_visit(Box* box, void (*visit)(Box*));
Report box_report(Pair range, Box* box);
void box_free(Box* box);
void box_clear(Box** box);
int box_close(Box* box, int status);  // Frees it if the status is 0.

int slot_open(int* slot);
int slot_close(int slot);

void motor_start(void);
void motor_stop(void);

#ifdef __cplusplus
}
#endif
