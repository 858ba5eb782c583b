#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>

typedef struct queue queue;

queue* queue_new(void);
void queue_push(queue* q, int item);
bool queue_empty(const queue* q);
int queue_pop(queue* q);
void queue_seal(queue* q);  // Nothing is pushed after this.
void queue_free(queue* q);

#endif
