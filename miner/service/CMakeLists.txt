heddle_library(service
  USES heddle_engine heddle_report PkgConfig::nats
  PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 PkgConfig::httplib PkgConfig::prometheus ZLIB::ZLIB)
file(GLOB fleet CONFIGURE_DEPENDS fleet/*.cpp)
target_sources(heddle_service PRIVATE ${fleet})
