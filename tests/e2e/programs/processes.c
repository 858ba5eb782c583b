// What real programs do around their calls. Each scenario aborts if it notices Heddle.

#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "box.h"
#include "scenario.h"

static void forks(void) {
  Box* box = box_new();
  if (_Fork() == 0) {
    box_empty(box);
    box_free(box_new());
    exit(0);
  }
  wait(NULL);
  box_free(box);
}

static void vforks(void) {
  Box* box = box_new();
  if (vfork() == 0) {
    box_empty(box);
    _exit(0);
  }
  wait(NULL);
  box_free(box);
}

static void execs(void) {
  box_new();
  execl("./app", "./app", "vforks", NULL);
}

static void daemonizes(void) {
  if (fork() != 0) return;
  closefrom(0);
  usleep(200000);
  box_free(box_new());
}

static void looks_around(void) {
  errno = EDOM;
  box_free(box_new());
  assert(errno == EDOM);
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  printf("%d %d\n", dup(0), sigisemptyset(&blocked));
}

static jmp_buf landing;
static void jump_out(Box* box) { longjmp(landing, 1); }

static void jumps(void) {
  Box* box = box_new();
  if (setjmp(landing) == 0) box_visit(box, jump_out);
  box_empty(box);
  box_free(box);
}

static Box* handlers_box;
static volatile sig_atomic_t handled;

static void on_tick(int signal) {
  box_empty(handlers_box);
  ++handled;
}

static void tick(void (*handler)(int), long microseconds) {
  signal(SIGALRM, handler);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void signals(void) {
  handlers_box = box_new();
  Box* box = box_new();
  long calls = 0;
  for (tick(on_tick, 100); handled < 500; ++calls) box_put(box, 0);
  tick(SIG_IGN, 0);
  box_free(box);
  box_free(handlers_box);
  printf("%ld", calls + handled + 4);
}

static sigjmp_buf restart;
static void jump_from_handler(int signal) { siglongjmp(restart, 1); }

static void signal_jumps(void) {
  static Box* box;
  box = box_new();
  if (sigsetjmp(restart, 1) == 0) tick(jump_from_handler, 200);
  if (++handled < 200) {
    for (;;) box_put(box, 0);
  }
  tick(SIG_IGN, 0);
  box_free(box);
}

static void plugins(void) {
  void* library = dlopen("./plugin.so", RTLD_NOW | RTLD_LOCAL);
  ((void (*)(Box*))dlsym(library, "dispose"))(box_new());
  dlclose(library);
  box_free(box_new());
}

static void orphaned(void) {
  kill(getppid(), SIGKILL);
  for (int i = 0; i < 1000000; ++i) box_free(box_new());
  puts("finished");
}

int main(int argc, char** argv) {
  SCENARIO(forks);
  SCENARIO(vforks);
  SCENARIO(execs);
  SCENARIO(daemonizes);
  SCENARIO(looks_around);
  SCENARIO(jumps);
  SCENARIO(signals);
  SCENARIO(signal_jumps);
  SCENARIO(plugins);
  SCENARIO(orphaned);
  return 3;
}
