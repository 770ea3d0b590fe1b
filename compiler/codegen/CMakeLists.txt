llvm_map_components_to_libnames(llvm_libraries BitReader Linker OrcJIT Passes native)
add_folder_library(devsc_codegen . devsc_eval devs_host)
file(GLOB parts CONFIGURE_DEPENDS plan/*.cpp emit/*.cpp)
target_sources(devsc_codegen PRIVATE ${parts})
target_include_directories(devsc_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(devsc_codegen PRIVATE ${llvm_libraries})

embed_file(devsc_codegen devs_hot_bitcode ${PROJECT_BINARY_DIR}/runtime/hot.bc)
add_dependencies(devsc_codegen hot_bitcode)
