// Each way in which a description finds an object, an outcome or a label.

#include <stdlib.h>

#include "box.h"
#include "scenario.h"

static void values(void) {
  Box* box = box_new();
  box_empty(box);
  box_put(box, 0);
  box_put(box, -5);
  box_put(box, 1000);
  box_put(box, 7);
  box_empty(box);
  box_report((Pair){1, 2}, box);
  box_free(box);
}

static void roles(void) {
  Box* box = (Box*)1;
  box_free(box_fail());
  box_open(&box, 1);
  box_open(&box, 0);
  box_close(box, 5);
  box_close(box, 0);
  box_open(&box, 0);
  box_clear(&box);
}

static void handles(void) {
  struct {
    int slot, neighbour;
  } both = {7, 99};
  slot_open(&both.slot);
  slot_close(both.slot);
  slot_close(-1);
  motor_start();
  motor_stop();
}

static void nesting(void) {
  box_free(box_new());
  Box* box = box_new_filled();
  box_put_twice(box);
  box_free(box);
}

static void pointers(void) {
  void (*volatile release)(Box*) = box_free;
  release(box_new());
}

static void misuse(void) {
  for (int i = 0; i < 3; ++i) {
    Box* box = box_new();
    box_free(box);   // freed
    box_empty(box);  // used after free
    box_empty(box);
  }
}

static void crash_inside(Box* box) { abort(); }

static void crash(void) {
  Box* open = box_new();
  box_empty(open);
  Box* box = box_new();
  box_free(box);
  box_visit(box, crash_inside);  // crashes
}

static void tidy(void) {
  for (int i = 0; i < 50; ++i) {
    Box* box = box_new();
    for (int puts = 0; puts < i % 5; ++puts) box_put(box, 0);
    box_free(box);
  }
}

static void leak(void) {
  Box* box = box_new();  // leaked
  box_put(box, 0);
}

static void idle(void) {}

int main(int argc, char** argv) {
  SCENARIO(values);
  SCENARIO(roles);
  SCENARIO(handles);
  SCENARIO(nesting);
  SCENARIO(pointers);
  SCENARIO(misuse);
  SCENARIO(crash);
  SCENARIO(tidy);
  SCENARIO(leak);
  SCENARIO(idle);
  return 3;
}
