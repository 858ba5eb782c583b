heddle_library(rules USES heddle_automata heddle_traces PRIVATE TBB::tbb)
