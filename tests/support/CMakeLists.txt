heddle_library(support USES heddle_model)
target_compile_definitions(heddle_support PRIVATE HEDDLE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
