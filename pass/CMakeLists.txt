add_subdirectory(api)

heddle_headers(pass)
heddle_module(heddle_pass catalog.cpp emit.cpp fields.cpp match.cpp plan.cpp plugin.cpp values.cpp)
target_include_directories(heddle_pass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# LLVM's symbols come from the compiler that loads the plugin.
target_link_libraries(heddle_pass PRIVATE heddle_pass_headers heddle_api heddle_runtime_headers)

heddle_module(heddle_frontend frontend/members.cpp)
target_include_directories(heddle_frontend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(heddle_frontend PRIVATE heddle_pass_headers heddle_api)
add_dependencies(heddle_pass heddle_frontend)
