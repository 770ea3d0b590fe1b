# Builds .devs models in a CMake project. docs/installing.md describes the functions.
cmake_policy(VERSION 3.22)

# Runs `devsc build` with arg_OPTIONS and `flags`, and again when the compiler or any file that it read changes.
function(_devsc_build name flags output)
  list(LENGTH arg_UNPARSED_ARGUMENTS count)
  if(NOT count EQUAL 1)
    message(FATAL_ERROR "${name}: expected one .devs file before OPTIONS, but got: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_UNPARSED_ARGUMENTS OUTPUT_VARIABLE model)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.devsc")
  add_custom_command(
    OUTPUT "${output}" ${ARGN}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND devsc::devsc build "${model}" ${arg_OPTIONS} ${flags} -o "${output}" --depfile "${folder}/${name}.d"
    DEPENDS "${model}" devsc::devsc
    DEPFILE "${folder}/${name}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building DEVS model ${name}"
    VERBATIM)
endfunction()

# devsc_add_executable(NAME MODEL.devs [OPTIONS option...])
function(devsc_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  _devsc_build(${name} "" "${program}")
  # Ninja would take a custom target called NAME for the file, so NAME is an imported one.
  # As a DEPENDS, the file would in turn be taken for that target.
  add_custom_target(${name}_build ALL SOURCES "${program}")
  add_executable(${name} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${program}")
  add_dependencies(${name} ${name}_build)
endfunction()

# devsc_add_library(NAME [STATIC|SHARED] MODEL.devs [PREFIX prefix] [OPTIONS option...])
function(devsc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED" PREFIX OPTIONS)
  if(NOT DEFINED arg_PREFIX)
    string(MAKE_C_IDENTIFIER ${name} arg_PREFIX)
  endif()
  set(kind "")
  if(arg_STATIC AND arg_SHARED)
    message(FATAL_ERROR "${name}: a library is either STATIC or SHARED")
  elseif(arg_STATIC)
    set(kind STATIC)
  elseif(arg_SHARED)
    set(kind SHARED)
  endif()
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  elseif(CMAKE_CXX_COMPILER_LOADED)
    set(language CXX)
  else()
    message(FATAL_ERROR "${name}: devsc_add_library needs C or CXX among the project's languages")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.devsc")
  set(files "${folder}/${arg_PREFIX}.o" "${folder}/${arg_PREFIX}.h")
  _devsc_build(${name} "--lib;object;--prefix;${arg_PREFIX}" ${files})
  add_library(${name} ${kind} ${files})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} PRIVATE m)
endfunction()
