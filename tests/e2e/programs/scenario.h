// A program lists its scenarios, and its first argument picks one.

#pragma once

#include <string.h>

#define SCENARIO(name) \
  if (argc > 1 && strcmp(argv[1], #name) == 0) return name(), 0
