// Calls at the edges of a process's and a thread's life.

#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "box.h"
#include "scenario.h"

// The program's own allocator makes described calls, and the runtime must not call it back.
static int counts_allocations;
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
static _Thread_local int allocating;
void* __libc_malloc(size_t bytes);
void* malloc(size_t bytes) {
  assert(allocating++ == 0);
  if (counts_allocations) motor_start();
  void* memory = __libc_malloc(bytes);
  --allocating;
  return memory;
}
#endif

static void* allocate(void* unused) { return strdup("x"); }

static void allocates(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, allocate, NULL);
  counts_allocations = 1;
  pthread_join(thread, NULL);
  allocate(NULL);
}

static Box* lifelong;
__attribute__((constructor(101))) static void before_main(void) {
  if (getenv("LIFELONG")) lifelong = box_new();
}
__attribute__((destructor(101))) static void after_exit(void) {
  if (lifelong) box_free(lifelong);
}
static void at_exit(void) { box_empty(lifelong); }
static void outlasts(void) { atexit(at_exit); }

static void sleep_on(Box* box) { pause(); }
static void clean_up(void* box) { box_free(box); }

static void* visit_for_ever(void* unused) {
  Box* box = box_new();
  pthread_cleanup_push(clean_up, box);
  box_visit(box, sleep_on);
  pthread_cleanup_pop(0);
  return NULL;
}

static void cancels(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, visit_for_ever, NULL);
  pthread_cancel(thread);
  pthread_join(thread, NULL);
}

static void reloads(void) {
  for (int i = 0; i < 200; ++i) {
    void* library = dlopen(i % 2 ? "./one.so" : "./other.so", RTLD_NOW);
    ((void (*)(Box*))dlsym(library, "dispose"))(box_new());
    dlclose(library);
  }
}

static volatile sig_atomic_t ticks;
static void on_tick(int signal) {
  motor_stop();
  ++ticks;
}

static void alternates(void) {
  char stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_ONSTACK}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  Box* box = box_new();
  while (ticks < 500) box_empty(box);
  signal(SIGALRM, SIG_IGN);
  box_free(box);
}

int main(int argc, char** argv) {
  SCENARIO(allocates);
  SCENARIO(outlasts);
  SCENARIO(cancels);
  SCENARIO(reloads);
  SCENARIO(alternates);
  return 3;
}
