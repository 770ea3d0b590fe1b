# devsc needs no shared library but the system's own. It uses nothing of Z3, with which Debian builds LLVM.
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
get_target_property(needed LLVMSupport INTERFACE_LINK_LIBRARIES)
list(FILTER needed EXCLUDE REGEX "z3|ZLIB|zstd")
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${needed};${ZLIB_ARCHIVE};${ZSTD_ARCHIVE}")

add_folder_library(devsc_support support devs_data)
target_include_directories(devsc_support SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
add_folder_library(devsc_ir ir devsc_support devs_kernel Boost::headers)
find_library(FFI_LIBRARY NAMES libffi_pic.a libffi.a REQUIRED)
add_folder_library(devsc_eval eval devsc_ir devs_data ${FFI_LIBRARY})

find_program(ANTLR4 antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)
# Debian's static ANTLR fits only programs, so the Python package takes the shared one with it.
find_library(ANTLR4_SHARED_LIBRARY antlr4-runtime REQUIRED)
set(is_module "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>")
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/DevsLexer.cpp ${generated}/DevsParser.cpp
  COMMAND ${ANTLR4} -Dlanguage=Cpp -Werror -no-listener -package devsc -Xexact-output-dir -o ${generated} Devs.g4
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grammar
  DEPENDS ${PROJECT_SOURCE_DIR}/grammar/Devs.g4)
add_library(devsc_grammar STATIC ${generated}/DevsLexer.cpp ${generated}/DevsParser.cpp)
target_include_directories(devsc_grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE_DIR})
target_compile_options(devsc_grammar PRIVATE -fno-char8_t -w)
target_link_libraries(devsc_grammar PUBLIC "$<IF:${is_module},${ANTLR4_SHARED_LIBRARY},${ANTLR4_LIBRARY}>")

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
foreach(name common externs header)
  embed_file(devsc_library devs_${name}_template ${CMAKE_CURRENT_SOURCE_DIR}/library/${name}.h.in)
endforeach()
embed_file(devsc_library devs_wrappers_template ${CMAKE_CURRENT_SOURCE_DIR}/library/wrappers.c.in)
find_library(MINIZIP_ARCHIVE libminizip.a REQUIRED)
add_folder_library(devsc_fmu fmu devs_fmi_variables Boost::headers ${MINIZIP_ARCHIVE} ${ZLIB_ARCHIVE})
add_folder_library(devsc_lsp lsp devsc_check devsc_elaborate nlohmann_json::nlohmann_json)
target_include_directories(devsc_lsp SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
add_subdirectory(codegen)
add_subdirectory(driver)
add_subdirectory(python)
