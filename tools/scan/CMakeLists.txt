heddle_headers(scan)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
heddle_module(heddle_scanner ${sources})
find_library(CLANG_CPP_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
target_include_directories(heddle_scanner SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(heddle_scanner PRIVATE
  HEDDLE_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_link_libraries(heddle_scanner PRIVATE heddle_scan_headers heddle_api ${CLANG_CPP_LIBRARY} LLVM)
