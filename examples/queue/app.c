// Sums the ternary digits of each number up to its argument, by way of a queue.

#include <stdio.h>
#include <stdlib.h>

#include "queue.h"

static int sum_of_digits(int number) {
  queue* digits = queue_new();
  int sum = 0;
  for (; number > 0; number /= 3) {
    queue_push(digits, number % 3);
    if (number % 3 == 2 && !queue_empty(digits)) sum += queue_pop(digits);
  }
  queue_seal(digits);
  while (!queue_empty(digits)) sum += queue_pop(digits);
  queue_free(digits);
  return sum;
}

int main(int argc, char** argv) {
  int sum = 0;
  for (int number = argc > 1 ? atoi(argv[1]) : 1000; number >= 0; --number)
    sum += sum_of_digits(number);
  printf("%d\n", sum);
}
