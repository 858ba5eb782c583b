add_subdirectory(api)

heddle_headers(pass)
heddle_module(heddle_pass catalog.cpp emit.cpp match.cpp plan.cpp plugin.cpp values.cpp)
target_include_directories(heddle_pass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# LLVM's symbols come from the compiler that loads the plugin.
target_link_libraries(heddle_pass PRIVATE heddle_pass_headers heddle_api heddle_runtime_headers)
