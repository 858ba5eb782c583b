heddle_library(explore USES heddle_api heddle_collect heddle_learn PRIVATE heddle_compiler)
configure_file(driver.h ${HEDDLE_LIBRARY_DIR}/ COPYONLY)
