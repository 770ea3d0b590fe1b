cmake_minimum_required(VERSION 3.25)

# Clang is needed anyway, for the kernel's bitcode, and it builds the rest fastest.
if(NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 c++)
endif()
if(NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER NAMES clang-19 cc)
endif()
project(devsc VERSION 0.1.0 DESCRIPTION "A compiler for discrete-event models in the DEVS formalism" LANGUAGES C CXX ASM)

include(cmake/Settings.cmake)
include(cmake/Embed.cmake)
include(cmake/Notices.cmake)

add_subdirectory(runtime)
add_subdirectory(compiler)
include(cmake/Install.cmake)

option(BUILD_TESTING "Offer the tests, which need GoogleTest and lit" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  # The tests build the hosts themselves. This gives the linter their compile commands and headers.
  add_executable(devsc::devsc ALIAS devsc)
  include(cmake/devsc-functions.cmake)
  add_subdirectory(examples/hosts EXCLUDE_FROM_ALL)
endif()
