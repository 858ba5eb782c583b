foreach(folder compiler explore heddle scan wrapper)
  add_subdirectory(${folder})
endforeach()
