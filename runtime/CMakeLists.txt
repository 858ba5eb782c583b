heddle_headers(runtime)
target_include_directories(heddle_runtime_headers SYSTEM INTERFACE include)
file(GLOB public_headers CONFIGURE_DEPENDS include/heddle/*.h)
foreach(header ${public_headers})
  get_filename_component(name ${header} NAME)
  configure_file(${header} ${HEDDLE_LIBRARY_DIR}/include/heddle/${name} COPYONLY)
endforeach()

add_library(heddle_runtime STATIC attach.cpp live_objects.cpp modules.cpp probes.cpp process.cpp rings.cpp threads.cpp)
target_link_libraries(heddle_runtime PUBLIC heddle_runtime_headers)
set_target_properties(heddle_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR} CXX_VISIBILITY_PRESET hidden)

# It is linked into C programs, so nothing may call into libstdc++ or a sanitizer.
target_compile_options(heddle_runtime PRIVATE
  -O2 -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-sanitize=all)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(heddle_runtime PRIVATE -mtls-dialect=gnu2 -mprfchw)
endif()
