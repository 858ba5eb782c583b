heddle_library(monitor USES heddle_model)
