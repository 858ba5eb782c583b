heddle_library(automata USES heddle_core)
