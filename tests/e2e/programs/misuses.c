// Correct uses of real libraries, each of which goes wrong if the program is given its name.

#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zlib.h>

static const char* fault = "";
static int is(const char* name) { return strcmp(fault, name) == 0; }

static void query(int rows) {
  sqlite3* database;
  sqlite3_stmt* statement;
  sqlite3_open(":memory:", &database);
  sqlite3_prepare_v2(database, "VALUES (1), (2), (3)", -1, &statement, NULL);
  while (rows-- > 0) sqlite3_step(statement);
  sqlite3_finalize(statement);
  if (is("step")) sqlite3_step(statement);  // step
  sqlite3_close(database);
}

static void unpack(int is_damaged) {
  unsigned char packed[] = {0x78, 0x9c, is_damaged ? 0xff : 3, 0, 0, 0, 0, 1}, out[8];
  z_stream stream = {.next_in = packed, .avail_in = 8, .next_out = out, .avail_out = 8};
  inflateInit(&stream);  // inflate
  if (inflate(&stream, Z_NO_FLUSH) == Z_DATA_ERROR && is("inflate")) return;
  inflateEnd(&stream);
}

static void save(const char* path) {
  static char bytes[1 << 16];
  FILE* file = fopen(path, "w");
  if (fwrite(bytes, 1, sizeof bytes, file) < sizeof bytes && is("fclose")) fclose(file);
  fclose(file);  // fclose
}

static void count(void) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
  if (is("unlock")) pthread_mutex_unlock(&mutex);  // unlock
}

static void pack(void) {
  const int fd = open("packed.gz", O_WRONLY | O_CREAT, 0600);
  gzclose(gzdopen(fd, "w"));
  if (is("close")) close(fd);  // close
}

static void talk(void) {
  int ends[2];
  char byte = 0;
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  if (write(ends[0], &byte, 1) == 1 && read(ends[1], &byte, 1) == 1) close(ends[0]), close(ends[1]);
  FILE* untraced = fopen("/dev/null", "r");
  lseek(fileno(untraced), 0, SEEK_SET);
  fclose(untraced);
}

int main(int argc, char** argv) {
  for (int i = 0; i < 100; ++i) {
    if (i == 99 && argc > 1) fault = argv[1];
    query(i % 5), unpack(i % 2), save(i % 2 ? "/dev/full" : "/dev/null"), count(), pack(), talk();
  }
}
