file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(devsc ${sources})
set_target_properties(devsc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(devsc PRIVATE DEVSC_VERSION="${PROJECT_VERSION}")
target_link_libraries(devsc PRIVATE devsc_check devsc_codegen devsc_library devsc_elaborate devsc_explore devsc_flatten devsc_lower devsc_monitor devsc_interpret devs_host CLI11::CLI11)
target_link_options(devsc PRIVATE -Wl,--gc-sections)

target_include_directories(devsc SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# A sanitized runtime must be linked by the compiler that built it.
set(model_linker c++)
if(DEVSC_SANITIZE)
  set(model_linker ${CMAKE_CXX_COMPILER})
endif()
target_compile_definitions(devsc PRIVATE DEVSC_SANITIZE="${DEVSC_SANITIZE}" DEVSC_LINKER="${model_linker}")
embed_file(devsc devs_executable_object ${PROJECT_BINARY_DIR}/runtime/executable.o)
embed_file(devsc devs_mpi_source ${PROJECT_SOURCE_DIR}/runtime/host/mpi/ranks.c)
add_dependencies(devsc executable_object)

# The standard library is part of the program, so that it needs no search path.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.devs)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  embed_file(devsc std_${name} ${module})
  string(APPEND declarations "DEVS_EMBEDDED(std_${name})\n")
  string(APPEND entries "{\"std.${name}\", std_${name}()}, ")
endforeach()
file(CONFIGURE OUTPUT generated/standard_library.h CONTENT [[
#pragma once
#include <map>
#include <string>
#include "runtime/data/embedded.h"
${declarations}
inline std::map<std::string, std::string_view> standard_library() { return {${entries}}; }
]])
target_include_directories(devsc SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
