// Headers and the optimiser rename these calls. Each is still probed, exactly once.
// RUN: %trace -O0 %s | FileCheck %s
// RUN: %trace -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %s | FileCheck %s

#include <stdio.h>

// CHECK-LABEL: define {{.*}} @copy(
// CHECK-COUNT-5: call i64 @heddle_enter_v2(
// CHECK-NOT: call i64 @heddle_enter_v2(
int copy(int size) {
  char text[8];
  FILE* file = fopen("name", "r+");
  fread(text, 1, size, file);
  fputs("becomes fwrite", file);
  fprintf(file, "%d", size);
  return fscanf(file, "%d", &size);
}
