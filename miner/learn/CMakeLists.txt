heddle_library(learn USES heddle_model PRIVATE TBB::tbb)
file(GLOB learners CONFIGURE_DEPENDS */*.cpp)
list(FILTER learners EXCLUDE REGEX "/(transformer|z3_abstraction).cpp$")
target_sources(heddle_learn PRIVATE ${learners})

# Torch takes 300 ms to load, and its headers are not C++20.
heddle_module(heddle_neural neural/transformer.cpp)
set_target_properties(heddle_neural PROPERTIES CXX_STANDARD 17)
target_include_directories(heddle_neural SYSTEM PRIVATE ${TORCH_API_INCLUDE_DIR})
target_link_libraries(heddle_neural PRIVATE
  heddle_learn_headers ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})

heddle_module(heddle_solver solver/z3_abstraction.cpp)
target_link_libraries(heddle_solver PRIVATE heddle_learn_headers heddle_rules ${Z3_LIBRARY})
add_dependencies(heddle_learn heddle_neural heddle_solver)
