heddle_library(engine USES heddle_learn heddle_collect heddle_monitor PRIVATE nlohmann_json::nlohmann_json)
file(GLOB online CONFIGURE_DEPENDS online/*.cpp)
target_sources(heddle_engine PRIVATE ${online})
