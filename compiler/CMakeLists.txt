add_folder_library(devsc_support support fmt::fmt)
add_folder_library(devsc_ir ir devsc_support devs_kernel Boost::headers)
add_folder_library(devsc_eval eval devsc_ir devs_data)

find_program(ANTLR4 antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/DevsLexer.cpp ${generated}/DevsParser.cpp
  COMMAND ${ANTLR4} -Dlanguage=Cpp -Werror -no-listener -package devsc -Xexact-output-dir -o ${generated} Devs.g4
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grammar
  DEPENDS ${PROJECT_SOURCE_DIR}/grammar/Devs.g4)
add_library(devsc_grammar STATIC ${generated}/DevsLexer.cpp ${generated}/DevsParser.cpp)
target_include_directories(devsc_grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE_DIR})
target_compile_options(devsc_grammar PRIVATE -fno-char8_t -w)
target_link_libraries(devsc_grammar PUBLIC ${ANTLR4_LIBRARY})

add_folder_library(devsc_syntax syntax devsc_support)
target_include_directories(devsc_syntax SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(devsc_syntax PRIVATE devsc_grammar LLVMSupport)

add_folder_library(devsc_check check devsc_syntax devsc_ir devs_data)
target_include_directories(devsc_check SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
add_folder_library(devsc_elaborate elaborate devsc_eval devs_data)
add_folder_library(devsc_lower lower devsc_ir)
add_folder_library(devsc_monitor monitor devsc_ir)
add_folder_library(devsc_flatten flatten devsc_ir)
add_folder_library(devsc_interpret interpret devsc_eval)
add_subdirectory(explore)
add_folder_library(devsc_library library devsc_ir)
embed_file(devsc_library devs_header_template ${CMAKE_CURRENT_SOURCE_DIR}/library/header.h.in)
embed_file(devsc_library devs_wrappers_template ${CMAKE_CURRENT_SOURCE_DIR}/library/wrappers.c.in)
add_subdirectory(codegen)
add_subdirectory(driver)
