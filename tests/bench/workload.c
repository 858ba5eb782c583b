// Prints traces of a random protocol, and writes the protocol to protocol.spec.
// Usage: workload STATES EVENTS PERCENT_ALLOWED TRACES MEAN_LENGTH SEED

#include <stdio.h>
#include <stdlib.h>

enum { kMost = 256 };

static int next[kMost][kMost];
static int allowed[kMost][kMost];
static int allowed_count[kMost];

static void allow(int from, int event, int to) {
  if (next[from][event] != 0) return;
  next[from][event] = to + 1;
  allowed[from][allowed_count[from]++] = event;
}

int main(int argc, char** argv) {
  if (argc != 7) return 2;
  const int states = atoi(argv[1]), events = atoi(argv[2]), percent = atoi(argv[3]);
  const long traces = atol(argv[4]), length = atol(argv[5]);
  srandom((unsigned)atoi(argv[6]));
  // A ring keeps every state in reach. Objects end in every other one.
  for (int state = 0; state < states; ++state) {
    allow(state, (int)(random() % events), (state + 1) % states);
    for (int event = 0; event < events; ++event) {
      if (random() % 100 < percent) allow(state, event, (int)(random() % states));
    }
  }
  FILE* spec = fopen("protocol.spec", "w");
  for (int state = 0; state < states; ++state) {
    for (int i = 0; i < allowed_count[state]; ++i)
      fprintf(spec, "s%d -> s%d on e%d\n", state, next[state][allowed[state][i]] - 1,
              allowed[state][i]);
    if (state % 2 == 1) fprintf(spec, "end s%d\n", state);
  }
  fclose(spec);

  static char names[kMost][8];
  for (int event = 0; event < events; ++event) sprintf(names[event], "e%d ", event);
  for (long trace = 0; trace < traces; ++trace) {
    int state = 0;
    for (long i = 0; state % 2 == 0 || (traces == 1 ? i < length : random() % (length / 2) != 0);
         ++i) {
      const int event = allowed[state][random() % allowed_count[state]];
      fputs(names[event], stdout);
      state = next[state][event] - 1;
    }
    putchar('\n');
  }
}
