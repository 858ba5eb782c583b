heddle_library(collect USES heddle_core heddle_runtime_headers PRIVATE nlohmann_json::nlohmann_json PkgConfig::elf)
