heddle_library(traces USES heddle_core PRIVATE TBB::tbb ${CSV_LIBRARY} PkgConfig::re2 simdjson::simdjson)
