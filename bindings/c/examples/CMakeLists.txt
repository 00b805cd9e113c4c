cmake_minimum_required(VERSION 3.16)
project(muro_examples C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

find_package(muro 0.1 REQUIRED)

add_executable(platformer platformer.c)
target_link_libraries(platformer PRIVATE muro::muro)

add_executable(rollback rollback.cpp)
target_link_libraries(rollback PRIVATE muro::static)
