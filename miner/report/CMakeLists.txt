heddle_library(report USES heddle_model heddle_monitor PRIVATE heddle_runtime_headers nlohmann_json::nlohmann_json)
configure_file(monitor.h.in ${HEDDLE_LIBRARY_DIR}/ COPYONLY)
