// All that enforcing adds to the firmware. A real loom would drop its contactor here.

#include <stdio.h>
#include <stdlib.h>

#define HEDDLE_FEED
#define HEDDLE_NAMES
#include "monitor.h"

void loom_violation(const loom_fault* fault) {
  if (fault->verdict == loom_LATE) {
    printf("a deadline had passed at %#lx\n", (unsigned long)fault->place);
  } else {
    printf("%s is not allowed at %#lx\n", loom_names[fault->what], (unsigned long)fault->place);
  }
  exit(1);
}
