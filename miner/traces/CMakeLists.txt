heddle_library(traces USES heddle_core PRIVATE TBB::tbb)
