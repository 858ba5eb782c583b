// A service that does as it is told: each line of its input is a word and a number. After each it
// prints how many described calls it has made so far.

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Atomic long calls;
static _Thread_local long own_calls;

#define CALL(name) \
  __attribute__((noinline)) void link_##name(char* link) { own_calls += link != NULL; }
CALL(open)
CALL(auth)
CALL(begin)
CALL(query)
CALL(commit)
CALL(ping)
CALL(reset)
CALL(close)

void link_wait(char* link, long microseconds) {
  usleep(microseconds);
  ++own_calls;
}

static _Thread_local unsigned seed = 1;
static int draw(int bound) { return (int)((seed = seed * 1103515245 + 12345) >> 16) % bound; }

static void work(char* link) {
  const int choice = draw(3);
  if (choice == 0) return link_ping(link);
  if (choice == 1) return link_query(link);
  link_begin(link);
  while (draw(2)) link_query(link);
  link_commit(link);
}

static void wander(long objects) {
  for (char link; objects > 0; --objects) {
    link_open(&link);
    while (draw(3) == 0) link_ping(&link);
    if (draw(8) > 0) {
      link_auth(&link);
      while (draw(5) > 0) work(&link);
    }
    link_close(&link);
  }
}

/// About 400,000 calls a second.
static void pace(long total) {
  for (const long stop = own_calls + total; own_calls < stop; usleep(10000)) wander(400);
}

static void* in_thread(void* total) {
  pace((long)total);
  calls += own_calls;
  return NULL;
}

static void threads(long total) {
  pthread_t all[4];
  for (int i = 0; i < 4; ++i) pthread_create(&all[i], NULL, in_thread, (void*)(total / 4));
  for (int i = 0; i < 4; ++i) pthread_join(all[i], NULL);
}

static void hold(long objects) {
  for (char* link = malloc(objects); objects > 0; --objects, ++link)
    link_open(link), link_auth(link);
}

static char lasting;
static void start(long unused) { link_open(&lasting), link_auth(&lasting); }
static void go_on(long rounds) {
  while (rounds-- > 0) work(&lasting);
}
static void renew(long unused) { link_reset(&lasting); }
static void block(long microseconds) { link_wait(&lasting, microseconds); }

static void novel(long objects) {
  for (char link; objects > 0; --objects)
    link_open(&link), link_auth(&link), link_reset(&link), link_close(&link);
}

static void early(long objects) {
  for (char link; objects > 0; --objects) {
    link_open(&link);
    link_query(&link);  // too early
    link_close(&link);
  }
}

/// A test may add cases, each a fault on a line of its own.
static void stale(long number) {
  static char link;
  link_open(&link), link_close(&link);
  switch (number) {
#if __has_include("stale_cases.h")
#include "stale_cases.h"
#endif
    default:
      link_ping(&link);  // after close
  }
}

static void scribble(long first_byte) {
  FILE* maps = fopen("/proc/self/maps", "r");
  unsigned long begin, end, offset;
  for (char line[512]; fgets(line, sizeof line, maps);) {
    if (!strstr(line, "memfd:heddle") ||
        sscanf(line, "%lx-%lx %*s %lx", &begin, &end, &offset) != 3 || offset == 0)
      continue;
    for (char* at = (char*)begin + first_byte; at < (char*)end; ++at) *at = (char)draw(256);
    *(volatile long*)begin += 5000;
  }
  fclose(maps);
}

#define COMMAND(name) \
  if (strcmp(word, #name) == 0) name(number)

int main(int argc, char** argv) {
  if (argc > 1) seed = atoi(argv[1]);
  char word[16];
  for (long number; scanf("%15s %ld", word, &number) == 2; fflush(stdout)) {
    errno = EDOM;
    COMMAND(wander);
    assert(errno == EDOM);
    COMMAND(pace);
    COMMAND(threads);
    COMMAND(hold);
    COMMAND(start);
    COMMAND(go_on);
    COMMAND(renew);
    COMMAND(block);
    COMMAND(novel);
    COMMAND(early);
    COMMAND(stale);
    COMMAND(scribble);
    printf("%ld\n", calls + own_calls);
  }
}
