#include "box.h"

static void hold(Box* box) {}
static void let_go(Box* box) {}
static Box* child_of(Box* parent) { return (Box*)((char*)parent + 1); }
static void child_end(Box* child) {}

int main(void) {
  Box* shared = box_new();
  hold(shared), let_go(shared), box_empty(shared), let_go(shared);
  box_empty(shared);  // released

  Box* parent = box_new();
  child_end(child_of(parent));
  box_free(parent);
  parent = box_new();
  Box* child = child_of(parent);
  box_free(parent);  // orphans
  child_end(child);
}
