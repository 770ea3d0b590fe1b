# add_runtime_object(name SOURCES ... LIBRARIES ...) builds name.o: all that a built model of one kind needs, but for the
# C and C++ libraries. The compiler embeds it.
function(add_runtime_object name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;LIBRARIES")
  add_library(devs_${name} OBJECT ${part_SOURCES})
  list(TRANSFORM part_LIBRARIES REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  set(object ${PROJECT_BINARY_DIR}/runtime/${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} -r -o ${object} $<TARGET_OBJECTS:devs_${name}> ${archives}
            --whole-archive $<TARGET_FILE:devs_kernel> --no-whole-archive
    DEPENDS devs_${name} $<TARGET_OBJECTS:devs_${name}> ${part_LIBRARIES} devs_kernel
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name}_object DEPENDS ${object})
endfunction()

add_subdirectory(kernel)
add_subdirectory(data)
add_subdirectory(host)
add_subdirectory(executable)
add_subdirectory(fmi)
