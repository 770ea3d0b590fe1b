# What `cmake --install` and CPack put in place. The compiler holds its runtime and standard library, and the CMake
# package finds it by a relative path, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/devsc)
install(TARGETS devsc EXPORT devsc-targets)
install(EXPORT devsc-targets NAMESPACE devsc:: DESTINATION ${package_folder})

# The build folder is such a package too.
export(EXPORT devsc-targets NAMESPACE devsc::)
configure_file(cmake/devsc-config.cmake . COPYONLY)
configure_file(cmake/devsc-functions.cmake . COPYONLY)
# Every release takes what was written for an earlier one.
write_basic_package_version_file(devsc-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/devsc-config.cmake cmake/devsc-functions.cmake ${PROJECT_BINARY_DIR}/devsc-config-version.cmake
        DESTINATION ${package_folder})

# Laid out as in the repository, so that the links between them hold.
install(DIRECTORY docs examples grammar stdlib TYPE DOC PATTERN __pycache__ EXCLUDE REGEX /docs/.*\\.py$ EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/NOTICES.txt ${PROJECT_BINARY_DIR}/NOTICES-models.txt TYPE DOC)
install(FILES ${PROJECT_BINARY_DIR}/devsc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/devsc.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME devsc)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The devsc project")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs a model, builds it as a native executable or a C library, checks event logs\nagainst it, and verifies it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `devsc build` links with c++ and cc, and with mpicxx for --mpi; `devsc graph` draws with dot.
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, graphviz, libopenmpi-dev, openmpi-bin")
include(CPack)
