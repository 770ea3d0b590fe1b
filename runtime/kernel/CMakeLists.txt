# The kernel needs only the C library, so that a C program can link a model.
set(kernel_flags -fno-exceptions -fno-rtti -fno-math-errno -fno-stack-protector -U_FORTIFY_SOURCE)
# See compiler/codegen/optimise.cpp.
list(APPEND kernel_flags -fno-tree-slp-vectorize)
# No optimiser may rewrite one of these into another, whose last bit might differ.
foreach(function exp log pow sin cos tan asin acos atan atan2 tanh)
  add_compile_options(-fno-builtin-${function})
  list(APPEND no_builtins -fno-builtin-${function})
endforeach()

add_folder_library(devs_kernel .)
file(GLOB checkpoint_sources CONFIGURE_DEPENDS checkpoint/*.cpp)
target_sources(devs_kernel PRIVATE ${checkpoint_sources})
target_compile_options(devs_kernel PRIVATE ${kernel_flags} -fno-strict-aliasing)
target_link_libraries(devs_kernel PRIVATE dragonbox::dragonbox)

find_program(KERNEL_CLANG clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(LLVM_LINK llvm-link HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
get_target_property(dragonbox_includes dragonbox::dragonbox INTERFACE_INCLUDE_DIRECTORIES)

# add_bitcode(name SOURCES ... FLAGS ...) builds name.bc, which the compiler embeds and links into models.
function(add_bitcode name)
  cmake_parse_arguments(PARSE_ARGV 1 bitcode "" "" "SOURCES;FLAGS")
  foreach(source ${bitcode_SOURCES})
    cmake_path(GET source STEM stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.bc)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${KERNEL_CLANG} -std=c++20 -O2 -DNDEBUG -fPIC -ffp-contract=off
              ${kernel_flags} ${no_builtins} ${bitcode_FLAGS} -I${PROJECT_SOURCE_DIR} -idirafter ${RANDOM123_INCLUDE_DIR}
              -idirafter ${PCG_INCLUDE_DIR} -idirafter ${MSGPACK_INCLUDE_DIR} -idirafter ${XXHASH_INCLUDE_DIR}
              -idirafter ${dragonbox_includes} -MD -MF ${output}.d -emit-llvm -c ${source} -o ${output}
      DEPENDS ${source}
      DEPFILE ${output}.d
      VERBATIM)
    list(APPEND parts ${output})
  endforeach()
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/runtime/${name}.bc
                     COMMAND ${LLVM_LINK} ${parts} -o ${PROJECT_BINARY_DIR}/runtime/${name}.bc DEPENDS ${parts} VERBATIM)
  add_custom_target(${name}_bitcode DEPENDS ${PROJECT_BINARY_DIR}/runtime/${name}.bc)
endfunction()

# Loops are left as they are until the model's Plan is known. PCG's header names `typeid`, in code that is not used.
file(GLOB hot_sources CONFIGURE_DEPENDS hot/*.cpp)
add_bitcode(hot SOURCES ${hot_sources} FLAGS -fno-unroll-loops -fno-vectorize -frtti)

# A library holds the whole kernel, as internal symbols of its one object.
file(GLOB kernel_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB library_sources CONFIGURE_DEPENDS ../library/*.cpp)
add_bitcode(library SOURCES ${kernel_sources} ${checkpoint_sources} ${library_sources} FLAGS -fno-strict-aliasing)

# Never built: it puts these sources in compile_commands.json, for the linter.
add_library(devs_bitcode_sources OBJECT EXCLUDE_FROM_ALL ${hot_sources} ${library_sources})
