foreach(folder compiler explore scan wrapper heddle)
  add_subdirectory(${folder})
endforeach()
