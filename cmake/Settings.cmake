# Compiler flags, dependencies, and the rule that a folder is a library.

option(DEVSC_WERROR "Treat compiler warnings as errors" OFF)
set(DEVSC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(${PROJECT_SOURCE_DIR})
# A switch names every case of its enum, so that the compiler lists the places which a new one must reach.
# Reals are never fused, so that every engine gives the same bits.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wswitch-enum;-ffp-contract=off;-ffunction-sections;-fdata-sections>")
# GCC 12's std::stable_sort calls a function that its own library deprecates.
add_compile_options(-Wno-deprecated-declarations)
if(DEVSC_WERROR)
  add_compile_options(-Werror)
endif()
if(DEVSC_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${DEVSC_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${DEVSC_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()
include(CheckLinkerFlag)
foreach(linker lld-19 lld)
  check_linker_flag(CXX -fuse-ld=${linker} has_${linker})
  if(has_${linker})
    add_link_options(-fuse-ld=${linker})
    break()
  endif()
endforeach()

find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(dragonbox REQUIRED)
find_package(fmt REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(PCG_INCLUDE_DIR pcg_random.hpp REQUIRED)
# Static, so that a built model runs on a machine without it.
find_library(CSV_LIBRARY libcsv.a REQUIRED)
include_directories(SYSTEM ${RANDOM123_INCLUDE_DIR} ${PCG_INCLUDE_DIR})

# Makes the C++ files of `folder` a library that depends on the remaining arguments.
function(add_folder_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
