add_subdirectory(heddle)
