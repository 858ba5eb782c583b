heddle_library(service
  USES heddle_engine heddle_report
  PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 PkgConfig::httplib PkgConfig::prometheus)
