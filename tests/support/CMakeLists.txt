heddle_library(support USES heddle_learn heddle_monitor)
target_compile_definitions(heddle_support PRIVATE HEDDLE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
