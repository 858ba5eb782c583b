add_executable(accuracy accuracy.cpp)
target_compile_definitions(accuracy PRIVATE HEDDLE_PROTOCOLS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/protocols")
target_link_libraries(accuracy PRIVATE heddle_support TBB::tbb)

add_custom_target(benchmarks DEPENDS accuracy heddle)
