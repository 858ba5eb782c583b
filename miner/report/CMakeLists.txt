heddle_library(report USES heddle_model heddle_monitor PRIVATE nlohmann_json::nlohmann_json)
