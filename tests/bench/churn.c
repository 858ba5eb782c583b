// Keeps many objects alive, and makes the next call of served.spec on one of them at random.
// Usage: churn OBJECTS CALLS

#include <stdint.h>
#include <stdlib.h>

enum { kNew, kOpened, kIdle, kBusy };

#define DEFINE(name, next) \
  __attribute__((noinline)) void link_##name(unsigned char* link) { *link = next; }

DEFINE(open, kOpened)
DEFINE(auth, kIdle)
DEFINE(begin, kBusy)
DEFINE(query, *link)
DEFINE(commit, kIdle)
DEFINE(ping, *link)
DEFINE(close, kNew)

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const uint64_t count = strtoull(argv[1], NULL, 10);
  unsigned char* const links = calloc(count, 1);
  uint64_t random = 1;
  for (long calls = atol(argv[2]); calls > 0; --calls) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    unsigned char* const link = &links[(random >> 32) * count >> 32];
    const unsigned choice = (random >> 24) % 8;
    if (*link == kNew) {
      link_open(link);
    } else if (*link == kOpened) {
      link_auth(link);
    } else if (*link == kBusy) {
      choice < 4 ? link_query(link) : link_commit(link);
    } else {
      choice < 4   ? link_query(link)
      : choice < 6 ? link_begin(link)
      : choice < 7 ? link_ping(link)
                   : link_close(link);
    }
  }
  _Exit(0);
}
