foreach(folder core automata traces rules model learn collect monitor engine report)
  add_subdirectory(${folder})
endforeach()
