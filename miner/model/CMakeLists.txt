heddle_library(model USES heddle_rules PRIVATE nlohmann_json::nlohmann_json PkgConfig::cgraph)
