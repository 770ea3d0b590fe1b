cmake_minimum_required(VERSION 3.22)
project(hosts LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(devsc REQUIRED)
endif()

devsc_add_library(light ../traffic-light.devs)

add_executable(bench bench.c)
target_link_libraries(bench PRIVATE light)

add_executable(what_if what_if.cpp)
target_link_libraries(what_if PRIVATE light)
