# The installed tree has the build tree's layout, and every part finds the others from its own place.

set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(TARGET heddle POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory
    ${share}/man/man1 ${share}/bash-completion/completions ${share}/fish/vendor_completions.d
  COMMAND heddle manual man | gzip -9n > ${share}/man/man1/heddle.1.gz
  COMMAND heddle manual bash > ${share}/bash-completion/completions/heddle
  COMMAND heddle manual fish > ${share}/fish/vendor_completions.d/heddle.fish)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/lib/cmake/Heddle/HeddleConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
configure_file(${PROJECT_SOURCE_DIR}/packaging/heddle.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/heddle.pc @ONLY)

install(TARGETS heddle heddle-cc)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle-c++ DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib ${share} DESTINATION . USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/heddle)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/packaging
  DESTINATION share/doc/heddle USE_SOURCE_PERMISSIONS PATTERN *.in EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Heddle authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "learns how a C or C++ API is used, and holds programs to it")
set(CPACK_PACKAGE_DESCRIPTION "A clang plugin traces calls, and miners turn the traces into automata and rules.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What it runs. Of OpenBLAS, the serial build corrupts concurrent training.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, libclang-rt-19-dev, graphviz, fonts-liberation, libopenblas0-openmp")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, cmake")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
