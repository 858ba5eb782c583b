# heddle_instrument(TARGET API api...) traces the calls that TARGET's own sources make.
# Each api is a description's path or a built-in name.
function(heddle_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "API")
  foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_LOADED AND NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      message(FATAL_ERROR "Heddle needs clang, and the ${language} compiler is ${CMAKE_${language}_COMPILER}")
    endif()
  endforeach()
  set(heddle "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin/heddle")
  set(options)
  foreach(api ${ARG_API})
    list(APPEND options --api "${api}")
    get_filename_component(path "${api}" ABSOLUTE)
    # The flags change with the description, and the objects are then rebuilt.
    if(EXISTS "${path}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    endif()
  endforeach()
  foreach(half compile link)
    execute_process(COMMAND "${heddle}" flags --${half} ${options}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      OUTPUT_VARIABLE ${half} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${compile}>")
  # As a library, it also reaches whatever links a static TARGET.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${link}")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${link}")
endfunction()
