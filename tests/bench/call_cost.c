// Prints the nanoseconds that a call takes, over 1,024 objects for each thread.
// Usage: call_cost THREADS CALLS_EACH

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kObjects = 1024, kMostThreads = 64 };

#ifdef LTTNG
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "call_cost_tracepoint.h"
#endif

__attribute__((noinline, xray_always_instrument, xray_log_args(1))) _Bool touch(long* object) {
  __asm__ volatile("" ::: "memory");
  const _Bool result = ++*object > 0;
#ifdef LTTNG
  lttng_ust_tracepoint(cost, touch, object, result);
#endif
  return result;
}

static long calls;

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void* work(void* unused) {
  long* objects = calloc(kObjects, sizeof *objects);
  long touched = 0;
  for (long i = 0; i < calls; ++i) touched += touch(&objects[i % kObjects]);
  return touched == calls ? unused : objects;
}

int main(int argc, char** argv) {
  const int count = argc == 3 ? atoi(argv[1]) : 0;
  if (count < 1 || count > kMostThreads) return 2;
  calls = atol(argv[2]);
  pthread_t threads[kMostThreads];
  const double start = seconds();
  for (int i = 1; i < count; ++i) pthread_create(&threads[i], NULL, work, NULL);
  work(NULL);
  for (int i = 1; i < count; ++i) pthread_join(threads[i], NULL);
  printf("%.2f\n", (seconds() - start) * 1e9 / (double)(calls * count));
  return 0;
}
