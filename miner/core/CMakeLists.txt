heddle_library(core
  USES fmt::fmt absl::flat_hash_map absl::flat_hash_set absl::strings
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB ${CMAKE_DL_LIBS})
