find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(fuzz)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS miner/*_test.cpp pass/*_test.cpp)
add_executable(unit_tests ${unit_tests})
target_link_libraries(unit_tests PRIVATE
  heddle_support heddle_api heddle_service TBB::tbb GTest::gmock_main)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/*.cpp)
add_executable(e2e_tests ${e2e_tests})
target_compile_definitions(e2e_tests PRIVATE HEDDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(e2e_tests PRIVATE heddle_support nlohmann_json::nlohmann_json GTest::gmock_main)
add_dependencies(e2e_tests heddle)
gtest_discover_tests(e2e_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS e2e TIMEOUT 300)

add_executable(fleet_tests fleet/fleet_test.cpp)
target_compile_definitions(fleet_tests PRIVATE HEDDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fleet_tests PRIVATE heddle_support heddle_service GTest::gmock_main)
add_dependencies(fleet_tests heddle)
gtest_discover_tests(fleet_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS fleet TIMEOUT 300)

find_package(Python3 REQUIRED)
add_test(NAME ir COMMAND Python3::Interpreter -B ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit/lit.py
  --verbose --path ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} --path ${LLVM_TOOLS_BINARY_DIR}
  --param output=${CMAKE_CURRENT_BINARY_DIR}/ir ${CMAKE_CURRENT_SOURCE_DIR}/pass/ir)
