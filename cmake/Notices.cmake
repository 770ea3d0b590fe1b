# Writes NOTICES.txt, for devsc itself, and NOTICES-models.txt, for what `devsc build` makes, from the notices that
# Debian's packages carry.

# notice(variable title package [licence...]) adds a package's notice, and the common licences that it only refers to.
function(notice variable title package)
  set(text "${${variable}}\n==== ${title} ====\n\n")
  list(TRANSFORM ARGN PREPEND /usr/share/common-licenses/)
  foreach(file /usr/share/doc/${package}/copyright ${ARGN})
    if(EXISTS ${file})
      file(READ ${file} part)
      string(APPEND text "${part}\n")
    else()
      message(WARNING "${file} is missing, so add the notice of ${title} yourself before you pass this build on")
    endif()
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

set(preamble [[
Where a notice below names a stricter licence for packaging, tools, tests or documents, none of those is linked in.
Boost, Dragonbox, utfcpp and msgpack-c are linked in under the Boost Software License 1.0, and parts of libstdc++ and
libgcc under the GCC Runtime Library Exception 3.1. Neither asks for a notice with compiled code.
]])
set(in_models "")
notice(in_models "Random123" librandom123-dev)
notice(in_models "PCG" libpcg-cpp-dev Apache-2.0)
notice(in_models "xxHash" libxxhash-dev)
notice(in_models "JSON for Modern C++ (not in a library)" nlohmann-json3-dev)
notice(in_models "CLI11 (only in a program)" libcli11-dev)
notice(in_models "dygraphs (only in a program, and in the pages that it writes)" libjs-dygraphs)
set(in_compiler "")
notice(in_compiler "LLVM (the Apache License 2.0 is above)" llvm-${LLVM_VERSION_MAJOR}-dev)
notice(in_compiler "ANTLR 4 runtime" libantlr4-runtime-dev)
notice(in_compiler "{fmt}" libfmt-dev)
notice(in_compiler "libffi" libffi-dev)
notice(in_compiler "zlib" zlib1g-dev)
notice(in_compiler "Minizip" libminizip-dev)
notice(in_compiler "Zstandard" libzstd-dev)

# Through a copy, so that nothing is built again unless the text has changed.
function(write_notices name text)
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.new "${text}")
  file(COPY_FILE ${PROJECT_BINARY_DIR}/${name}.new ${PROJECT_BINARY_DIR}/${name} ONLY_IF_DIFFERENT)
  file(REMOVE ${PROJECT_BINARY_DIR}/${name}.new)
endfunction()
write_notices(NOTICES-models.txt "The notices of what a model that devsc has built may hold.\n\n${preamble}${in_models}")
write_notices(NOTICES.txt "The notices of what is linked into devsc.\n\n${preamble}${in_models}${in_compiler}")
