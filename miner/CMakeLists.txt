foreach(folder core automata traces rules model learn collect monitor engine report service)
  add_subdirectory(${folder})
endforeach()
