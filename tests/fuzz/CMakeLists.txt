# Without HEDDLE_FUZZ it is only compiled, so that it cannot rot. See fuzz.sh.
if(HEDDLE_FUZZ)
  add_executable(fuzz targets.cpp)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT targets.cpp)
endif()
target_link_libraries(fuzz PRIVATE heddle_api heddle_service nlohmann_json::nlohmann_json)
