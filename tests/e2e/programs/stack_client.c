#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "scenario.h"
#include "stack.h"

static void once(void) {
  errno = EDOM;
  Stack* stack = stack_new(1);
  stack_push(stack, 7);
  assert(stack_pop(stack) == 7 && errno == EDOM);
  stack_free(stack);
}

static void wanders(void) {
  for (int round = 0; round < 30; ++round) {
    const int capacity = 2 + round % 11;
    Stack* stack = stack_new(capacity);
    for (int step = 0; step < 20 * round; ++step) {
      if (stack->size == 0 || (stack->size < capacity && rand() % 2 == 0)) {
        stack_push(stack, step);
      } else {
        stack_pop(stack);
      }
    }
    stack_free(stack);
  }
}

static void* free_elsewhere(void* stack) {
  stack_free(stack);
  return NULL;
}

static void free_in_thread(Stack* stack) {
  pthread_t thread;
  pthread_create(&thread, NULL, free_elsewhere, stack);
  pthread_join(thread, NULL);
}

static void free_here(Stack* stack) { stack_free(stack); }

static void dangles(void) {
  stack_ignore(NULL);
  stack_init((Stack*)8, 1);
  Stack* stack = stack_new(1);
  stack_free(stack);
  stack_ignore(stack);
  stack_hand_over(stack_new(1), free_here);
  stack_hand_over(stack_new(1), free_in_thread);
}

int main(int argc, char** argv) {
  SCENARIO(once);
  SCENARIO(wanders);
  SCENARIO(dangles);
  return 3;
}
