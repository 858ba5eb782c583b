#include "box.h"

void dispose(Box* box) { box_free(box); }
