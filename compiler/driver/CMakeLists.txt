# A library, since the Python package holds the compiler too.
add_folder_library(devsc_driver . devsc_check devsc_codegen devsc_library devsc_elaborate devsc_explore devsc_flatten
                   devsc_fmu devsc_lower devsc_lsp devsc_monitor devsc_interpret devs_host CLI11::CLI11 ${CMAKE_DL_LIBS})
target_compile_definitions(devsc_driver PUBLIC DEVSC_VERSION="${PROJECT_VERSION}")
target_include_directories(devsc_driver SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_options(devsc_driver INTERFACE -Wl,--gc-sections)

# A sanitized runtime must be linked by the compiler that built it.
set(model_linker c++)
if(DEVSC_SANITIZE)
  set(model_linker ${CMAKE_CXX_COMPILER})
else()
  target_link_options(devsc_driver INTERFACE "$<$<NOT:${is_module}>:-static-libstdc++>")
endif()
target_compile_definitions(devsc_driver PRIVATE DEVSC_SANITIZE="${DEVSC_SANITIZE}" DEVSC_LINKER="${model_linker}")
embed_file(devsc_driver devs_executable_object ${PROJECT_BINARY_DIR}/runtime/executable.o)
embed_file(devsc_driver devs_fmi_object ${PROJECT_BINARY_DIR}/runtime/fmi.o)
embed_file(devsc_driver devs_model_notices ${PROJECT_BINARY_DIR}/NOTICES-models.txt)
embed_file(devsc_driver devs_mpi_source ${PROJECT_SOURCE_DIR}/runtime/host/mpi/ranks.c)
add_dependencies(devsc_driver executable_object fmi_object)

# The standard library is part of the program, so that it needs no search path.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.devs)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  embed_file(devsc_driver std_${name} ${module})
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
target_include_directories(devsc_driver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(devsc programs/devsc.cpp)
set_target_properties(devsc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(devsc PRIVATE devsc_driver)

add_executable(devsc_describe programs/describe.cpp)
target_link_libraries(devsc_describe PRIVATE devsc_driver)
set(descriptions ${PROJECT_BINARY_DIR}/devsc.1 ${PROJECT_BINARY_DIR}/devsc.bash)
add_custom_command(OUTPUT ${descriptions} COMMAND devsc_describe ${descriptions} DEPENDS devsc_describe VERBATIM)
add_custom_target(descriptions ALL DEPENDS ${descriptions})
