cmake_minimum_required(VERSION 3.25)
project(Heddle VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
add_link_options(LINKER:--as-needed)

# `heddle` finds the plugin, the runtime and its modules relative to itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(HEDDLE_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/heddle)
file(MAKE_DIRECTORY ${HEDDLE_LIBRARY_DIR})

include(cmake/Dependencies.cmake)
include(cmake/HeddleLibrary.cmake)

add_subdirectory(miner)
add_subdirectory(runtime)
add_subdirectory(pass)
add_subdirectory(tools)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
