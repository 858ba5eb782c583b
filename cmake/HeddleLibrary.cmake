# heddle_headers(NAME) makes this folder's headers visible as "NAME/...", but only to targets that
# link heddle_NAME_headers. An include against the layering therefore fails to compile.
function(heddle_headers name)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  add_library(heddle_${name}_headers INTERFACE)
  target_include_directories(heddle_${name}_headers INTERFACE ${root})
endfunction()

# heddle_library(NAME [USES targets in its headers] [PRIVATE targets in its sources only])
# builds every source of this folder into heddle_NAME.
function(heddle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  heddle_headers(${name})
  add_library(heddle_${name} STATIC ${sources})
  target_link_libraries(heddle_${name} PUBLIC heddle_${name}_headers ${ARG_USES} PRIVATE ${ARG_PRIVATE})
endfunction()

# heddle_module(TARGET sources...) builds a shared object that is loaded on demand.
function(heddle_module target)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_LIBRARY_DIR} CXX_VISIBILITY_PRESET hidden)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
endfunction()
