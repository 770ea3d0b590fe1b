# embed_file(target symbol file [DEPENDS ...]) links the bytes of `file` into `target`.
# C++ reaches them through runtime/data/embedded.h.
function(embed_file target symbol file)
  cmake_parse_arguments(PARSE_ARGV 3 embed "" "" DEPENDS)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.s)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
  .section .rodata.${symbol},"a"
  .balign 16
  .globl ${symbol}_begin, ${symbol}_end
${symbol}_begin:
  .incbin "${file}"
${symbol}_end:
  .byte 0
  .section .note.GNU-stack,"",%progbits
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${file};${embed_DEPENDS}"
                                                   COMPILE_OPTIONS -Wno-unused-command-line-argument)
  target_sources(${target} PRIVATE ${source})
endfunction()
