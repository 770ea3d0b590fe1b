# They link only in the `sanitize` preset, but give the linter its compile commands in any.
function(add_fuzzer name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(checkpoint_fuzzer devs_data)
add_fuzzer(readers_fuzzer devs_data)
add_fuzzer(front_end_fuzzer devsc_check devsc_elaborate devsc_flatten devsc_lower devs_host)
target_compile_definitions(front_end_fuzzer PRIVATE DEVSC_STDLIB="${PROJECT_SOURCE_DIR}/stdlib")
