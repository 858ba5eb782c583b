file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(heddle ${sources})
target_compile_definitions(heddle PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(heddle PRIVATE heddle_compiler heddle_explore heddle_scan_headers heddle_service CLI11::CLI11 TBB::tbb
  nlohmann_json::nlohmann_json ZLIB::ZLIB)
add_dependencies(heddle heddle-cc heddle_scanner)

include(${PROJECT_SOURCE_DIR}/cmake/Install.cmake)
