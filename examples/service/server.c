// A small catalogue service: HTTP on loopback, a thread and an SQLite connection for each client.
//
//   GET /items/N     the items from number N on
//   GET /first/N     the same, but with a bug: it reads a row without asking whether there is one
//   POST /items/N    raises the stock of item N
//
// Usage: server DATABASE PORT. With port 0 it picks one. It prints the port.

#include <arpa/inet.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kBodyBytes = 2048 };

static const char* database_path;

static sqlite3* open_database(void) {
  sqlite3* database = NULL;
  if (sqlite3_open(database_path, &database) != SQLITE_OK) {
    fprintf(stderr, "%s: %s\n", database_path, sqlite3_errmsg(database));
    exit(1);
  }
  sqlite3_busy_timeout(database, 5000);
  return database;
}

static void create_items(void) {
  sqlite3* database = open_database();
  sqlite3_exec(database,
               "PRAGMA journal_mode = WAL;"
               "CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, stock INTEGER);"
               "WITH n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 1000) "
               "INSERT INTO items SELECT i, 'yarn ' || i, i % 7 FROM n",
               NULL, NULL, NULL);
  sqlite3_close(database);
}

static sqlite3_stmt* prepare(sqlite3* database, const char* sql, int item) {
  sqlite3_stmt* statement = NULL;
  if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK)
    sqlite3_bind_int(statement, 1, item);
  return statement;
}

static int list_items(sqlite3* database, int first, char* body) {
  sqlite3_stmt* statement =
      prepare(database, "SELECT name, stock FROM items WHERE id >= ? AND stock > 0 LIMIT 5", first);
  int length = 0;
  while (sqlite3_step(statement) == SQLITE_ROW) {
    const unsigned char* name = sqlite3_column_text(statement, 0);
    length += sprintf(body + length, "%.100s: %d\n", name, sqlite3_column_int(statement, 1));
  }
  sqlite3_finalize(statement);
  return length;
}

static int first_item(sqlite3* database, int first, char* body) {
  sqlite3_stmt* statement = prepare(database, "SELECT stock FROM items WHERE id >= ?", first);
  sqlite3_step(statement);
  const int length = sprintf(body, "%d\n", sqlite3_column_int(statement, 0));  // There may be none.
  sqlite3_finalize(statement);
  return length;
}

static int restock(sqlite3* database, int item, char* body) {
  sqlite3_stmt* statement =
      prepare(database, "UPDATE items SET stock = stock + 1 WHERE id = ?", item);
  const int length = sprintf(body, sqlite3_step(statement) == SQLITE_DONE ? "done\n" : "failed\n");
  sqlite3_finalize(statement);
  return length;
}

static int answer(sqlite3* database, const char* request, char* response) {
  char body[kBodyBytes];
  int item = 0;
  int length = -1;
  if (sscanf(request, "GET /items/%d", &item) == 1) length = list_items(database, item, body);
  if (sscanf(request, "GET /first/%d", &item) == 1) length = first_item(database, item, body);
  if (sscanf(request, "POST /items/%d", &item) == 1) length = restock(database, item, body);
  if (length < 0) return sprintf(response, "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
  return sprintf(response, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%.*s", length, length,
                 body);
}

static void* serve_client(void* argument) {
  const int client = (int)(intptr_t)argument;
  sqlite3* database = open_database();
  char request[4096];
  char response[kBodyBytes + 100];
  size_t have = 0;
  for (ssize_t got = 0; (got = read(client, request + have, sizeof request - 1 - have)) > 0;) {
    have += (size_t)got;
    request[have] = '\0';
    if (strstr(request, "\r\n\r\n") == NULL) continue;
    if (send(client, response, (size_t)answer(database, request, response), MSG_NOSIGNAL) < 0)
      break;
    have = 0;
  }
  sqlite3_close(database);
  close(client);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc != 3) return fputs("usage: server DATABASE PORT\n", stderr), 2;
  database_path = argv[1];
  create_items();
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)atoi(argv[2])),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t bytes = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  if (bind(listener, (struct sockaddr*)&address, bytes) != 0 || listen(listener, 128) != 0)
    return perror("server"), 1;
  getsockname(listener, (struct sockaddr*)&address, &bytes);
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);
  for (;;) {
    pthread_t thread;
    const int client = accept(listener, NULL, NULL);
    if (client >= 0 && pthread_create(&thread, NULL, serve_client, (void*)(intptr_t)client) == 0)
      pthread_detach(thread);
  }
}
