# One object with all that a built model needs but the C and C++ libraries. The compiler embeds it.
add_library(devs_main OBJECT main.cpp)
set(object ${PROJECT_BINARY_DIR}/runtime/executable.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_LINKER} -r -o ${object} $<TARGET_OBJECTS:devs_main> $<TARGET_FILE:devs_host>
          $<TARGET_FILE:devs_data> --whole-archive $<TARGET_FILE:devs_kernel> --no-whole-archive ${CSV_LIBRARY}
  DEPENDS devs_main $<TARGET_OBJECTS:devs_main> devs_host devs_data devs_kernel
  VERBATIM)
add_custom_target(executable_object DEPENDS ${object})
