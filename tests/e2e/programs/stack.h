// A bounded stack whose memory is unmapped when it is freed, so that any later read crashes.
#include <stdbool.h>

typedef struct {
  int* items;
  int size;
  struct {
    unsigned capacity;
    int spare : 3, last_move : 2;
  } limits;
  bool was_full;
  long long wide;
} Stack;

Stack* stack_new(int capacity);
int stack_init(Stack* stack, int status);
void stack_push(Stack* stack, int item);
int stack_pop(Stack* stack);
int stack_size(const Stack* stack);
void stack_ignore(Stack* stack);
void stack_hand_over(Stack* stack, void (*receive)(Stack*));
void stack_free(Stack* stack);
