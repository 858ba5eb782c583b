#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "box.h"
#include "scenario.h"

enum { kThreads = 8, kShelves = 64, kBoxesEach = 250000 };

static void run_threads(int count, void* (*work)(void*), void* argument) {
  pthread_t threads[kThreads];
  for (int i = 0; i < count; ++i) pthread_create(&threads[i], NULL, work, argument);
  for (int i = 0; i < count; ++i) pthread_join(threads[i], NULL);
}

static _Atomic(Box*) shelves[kShelves];
static atomic_int bugs_to_plant;

static void finish(Box* box) {
  if (box == NULL) return;
  box_empty(box);
  box_free(box);
}

// Five events a box: one thread makes and fills it, and whichever finds it frees it.
static void* pass_boxes(void* unused) {
  for (int i = 0; i < kBoxesEach; ++i) {
    Box* box = box_new();
    box_empty(box);
    if (i == kBoxesEach / 2 && atomic_fetch_sub(&bugs_to_plant, 1) > 0) {
      box_put_twice(box);  // planted
    } else {
      box_put(box, 0);
    }
    finish(atomic_exchange(&shelves[i % kShelves], box));
  }
  return unused;
}

static void handover(void) {
  run_threads(kThreads, pass_boxes, NULL);
  for (int i = 0; i < kShelves; ++i) finish(shelves[i]);
}

static void planted(void) {
  bugs_to_plant = 1;
  handover();
}

static void* use_one_box(void* unused) {
  motor_start();
  box_free(box_new());
  return unused;
}

static void many(void) {
  for (int i = 0; i < 5000; ++i) run_threads(2, use_one_box, NULL);
}

static void* ask(void* box) {
  box_empty(box);
  return NULL;
}

static void ask_from_another_thread(Box* box) { run_threads(1, ask, box); }

static void overlap(void) {
  for (int i = 0; i < 2; ++i) {
    Box* box = box_new();
    box_visit(box, ask_from_another_thread);
    box_free(box);
  }
}

int main(int argc, char** argv) {
  SCENARIO(handover);
  SCENARIO(planted);
  SCENARIO(many);
  SCENARIO(overlap);
  return 3;
}
