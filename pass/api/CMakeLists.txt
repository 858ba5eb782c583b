heddle_library(api USES heddle_core PRIVATE heddle_runtime_headers nlohmann_json::nlohmann_json
  tomlplusplus::tomlplusplus)

file(GLOB descriptions CONFIGURE_DEPENDS builtin/*.toml)
file(MAKE_DIRECTORY ${HEDDLE_LIBRARY_DIR}/api)
foreach(description ${descriptions})
  configure_file(${description} ${HEDDLE_LIBRARY_DIR}/api/ COPYONLY)
endforeach()
