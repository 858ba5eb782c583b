#include "stack.h"

#include <errno.h>
#include <sys/mman.h>

Stack* stack_new(int capacity) {
  Stack* stack = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *stack = (Stack){.items = (int*)(stack + 1), .limits.capacity = capacity, .wide = -5000000000};
  return stack;
}

int stack_init(Stack* stack, int status) { return status; }

void stack_push(Stack* stack, int item) {
  stack->items[stack->size++] = item;
  stack->was_full |= stack->size == stack->limits.capacity;
  stack->limits.last_move = 1;
}

int stack_pop(Stack* stack) {
  stack->limits.last_move = -1;
  return stack->items[--stack->size];
}

int stack_size(const Stack* stack) {
  errno = 0;
  return stack->size;
}

void stack_ignore(Stack* stack) {}

void stack_hand_over(Stack* stack, void (*receive)(Stack*)) { receive(stack); }

void stack_free(Stack* stack) { munmap(stack, 4096); }
