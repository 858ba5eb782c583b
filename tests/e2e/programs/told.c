// A service whose input is a count and then a trace, on each line. It answers with its calls so
// far.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CALLS(X) X(open) X(auth) X(begin) X(query) X(commit) X(ping) X(reset) X(close)
#define DEFINE(name) \
  __attribute__((noinline)) void link_##name(int* link) { ++*link; }
#define CALL(name) \
  if (strncmp(word + 1, #name, strlen(#name)) == 0) link_##name(&calls);

CALLS(DEFINE)

int main(void) {
  int calls = 0;
  for (char line[4096]; fgets(line, sizeof line, stdin) != NULL;) {
    for (int count = atoi(line); count > 0; --count) {
      for (const char* word = line; (word = strchr(word, ' ')) != NULL; ++word) {
        CALLS(CALL)
      }
    }
    printf("%d\n", calls);
    fflush(stdout);
  }
}
