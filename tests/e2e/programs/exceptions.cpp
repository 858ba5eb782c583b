#include "box.h"

namespace {

void fail(Box* /*box*/) { throw 1; }
void visit_without_catching(Box* box) { box_visit(box, fail); }

}  // namespace

int main() {
  Box* box = box_new();
  int caught = 0;
  try {
    box_visit(box, fail);
  } catch (int) {
    ++caught;
  }
  try {
    visit_without_catching(box);
  } catch (int) {
    ++caught;
  }
  box_free(box);
  return caught == 2 ? 0 : 1;
}
