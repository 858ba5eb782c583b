#include "box.h"

#include <pthread.h>
#include <stdlib.h>

struct Box {
  Box* next_free;
  _Atomic int items;
};

static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static Box* pool;

static Box* take(void) {
  pthread_mutex_lock(&pool_lock);
  Box* box = pool;
  if (box != NULL) pool = box->next_free;
  pthread_mutex_unlock(&pool_lock);
  if (box == NULL) box = malloc(sizeof *box);
  box->items = 0;
  return box;
}

static void give_back(Box* box) {
  if (box == NULL) return;
  pthread_mutex_lock(&pool_lock);
  box->next_free = pool;
  pool = box;
  pthread_mutex_unlock(&pool_lock);
}

Box* box_new(void) { return take(); }
Box* box_fail(void) { return NULL; }

Box* box_new_filled(void) {
  Box* box = box_new();
  box_put(box, 0);
  return box;
}

int box_open(Box** out, int status) {
  if (status == 0) *out = take();
  return status;
}

int box_put(Box* box, int mode) {
  box->items = 1;
  return mode;
}

int box_put_twice(Box* box) { return box_put(box, 0) + box_put(box, 0); }
bool box_empty(Box* box) { return box->items == 0; }
void box_visit(Box* box, void (*visit)(Box*)) { visit(box); }
Report box_report(Pair range, Box* box) {
  return (Report){{range.first, range.second, box->items}};
}
void box_free(Box* box) { give_back(box); }

void box_clear(Box** box) {
  give_back(*box);
  *box = NULL;
}

int box_close(Box* box, int status) {
  if (status == 0) give_back(box);
  return status;
}

int slot_open(int* slot) { return *slot = 0; }
int slot_close(int slot) { return slot; }

void motor_start(void) {}
void motor_stop(void) {}
