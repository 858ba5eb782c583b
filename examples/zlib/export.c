// Writes a table of squares to a gzip file. Its footer is written after the file is closed.

#include <stdio.h>
#include <zlib.h>

static int write_rows(gzFile file, int count) {
  for (int i = 1; i <= count; ++i) {
    char row[32];
    const int length = snprintf(row, sizeof row, "%d,%d\n", i, i * i);
    if (gzwrite(file, row, (unsigned)length) != length) return -1;
  }
  return gzclose(file);
}

int main(int argc, char** argv) {
  gzFile file = argc == 2 ? gzopen(argv[1], "wb") : NULL;
  if (file == NULL || write_rows(file, 3) != Z_OK) return 1;
  gzwrite(file, "end\n", 4);
  return 0;
}
