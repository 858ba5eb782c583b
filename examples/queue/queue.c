#include "queue.h"

#include <assert.h>
#include <stdlib.h>

enum { kRoom = 64 };

struct queue {
  int items[kRoom];
  unsigned head, tail;
  bool is_sealed;
};

queue* queue_new(void) { return calloc(1, sizeof(queue)); }

void queue_push(queue* q, int item) {
  if (!q->is_sealed) q->items[q->tail++ % kRoom] = item;
}

bool queue_empty(const queue* q) { return q->head == q->tail; }

int queue_pop(queue* q) {
  assert(q->head != q->tail);
  return q->items[q->head++ % kRoom];
}

void queue_seal(queue* q) { q->is_sealed = true; }

void queue_free(queue* q) { free(q); }
