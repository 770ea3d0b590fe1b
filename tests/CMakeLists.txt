find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LIT NAMES lit.py lit HINTS ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit REQUIRED)
set(DEVSC_LLVM_TOOLS ${LLVM_TOOLS_BINARY_DIR} CACHE INTERNAL "For lit.cfg.py")

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(unit_tests PRIVATE devsc_check devsc_codegen devsc_elaborate devsc_explore devsc_flatten devsc_eval devs_host nlohmann_json::nlohmann_json GTest::gtest_main)

add_subdirectory(fuzz)

# The benchmarks compile these themselves. This gives the linter their compile commands.
file(GLOB twin_sources CONFIGURE_DEPENDS bench/baseline/*.cpp bench/systemc/*.cpp)
add_library(twins OBJECT EXCLUDE_FROM_ALL ${twin_sources})
set_target_properties(twins PROPERTIES CXX_STANDARD 17)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lit CONTENT [[
#!/bin/sh
exec "${Python3_EXECUTABLE}" "${LIT}" --param "build=${PROJECT_BINARY_DIR}" "$@"
]])
file(CHMOD ${PROJECT_BINARY_DIR}/lit PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_test(NAME unit COMMAND unit_tests)
add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_SOURCE_DIR})
