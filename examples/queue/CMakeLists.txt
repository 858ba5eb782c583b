cmake_minimum_required(VERSION 3.20)
project(Queue C)
enable_testing()

add_executable(app app.c queue.c)

find_package(Heddle REQUIRED)
heddle_instrument(app API api.toml)

file(GLOB specs CONFIGURE_DEPENDS *.spec)
heddle_add_test(NAME few COMMAND app 30 CHECK ${specs})
heddle_add_test(NAME many COMMAND app 3000 CHECK ${specs})
