cmake_minimum_required(VERSION 3.16)
project(muro_tests C)
set(CMAKE_C_STANDARD 11)

find_package(muro 0.1 REQUIRED)
link_libraries(muro::muro Threads::Threads m)

foreach(dimensions 2 3)
  add_executable(golden${dimensions} golden.c)
  target_compile_definitions(golden${dimensions} PRIVATE DIMENSIONS=${dimensions})
endforeach()
add_executable(interface interface.c)
