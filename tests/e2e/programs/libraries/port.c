#include "port.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct Port {
  enum { kFresh, kBound, kListening, kConnected, kShut } state;
  char* buffer;
};

void port_create(Port** out) { *out = calloc(1, sizeof **out); }
void port_bind(Port* port, int number) { assert(port->state++ == kFresh); }
void port_listen(Port* port) { assert(port->state++ == kBound); }
void port_accept(Port* port) { assert(port->state == kListening); }
void port_dial(Port* port, const char* host) {
  assert(port->state <= kBound);
  *port = (Port){kConnected, malloc(8)};
}
// Misuse shows as a null pointer, or as a use after free.
void port_send(Port* port, const char* text) { *port->buffer = *text; }
void port_shutdown(Port* port) {
  assert(port->state++ == kConnected);
  free(port->buffer);
}
void port_free(Port* port) { free(port); }
