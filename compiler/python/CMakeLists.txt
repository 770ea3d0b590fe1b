# The target `wheel` leaves devsc-VERSION-cp310-abi3-linux_ARCHITECTURE.whl in the build folder.
find_package(Python3 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python3_FOUND)
  return()
endif()

set(stage ${CMAKE_CURRENT_BINARY_DIR}/stage)
add_library(devsc_python MODULE EXCLUDE_FROM_ALL module.cpp simulation.cpp values.cpp)
set_target_properties(devsc_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                                              BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_link_libraries(devsc_python PRIVATE devsc_driver Python3::Module)
target_link_options(devsc_python PRIVATE -s -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

set(tag cp310-abi3-linux_${CMAKE_SYSTEM_PROCESSOR})
set(about ${CMAKE_CURRENT_BINARY_DIR}/about)
file(CONFIGURE OUTPUT ${about}/METADATA CONTENT [[
Metadata-Version: 2.1
Name: devsc
Version: ${PROJECT_VERSION}
Summary: ${PROJECT_DESCRIPTION}
Requires-Python: >=3.10
Provides-Extra: tables
Requires-Dist: pandas; extra == "tables"
]])
file(CONFIGURE OUTPUT ${about}/WHEEL CONTENT "Wheel-Version: 1.0\nGenerator: devsc\nRoot-Is-Purelib: false\nTag: ${tag}\n")
file(CONFIGURE OUTPUT ${about}/entry_points.txt CONTENT "[console_scripts]\ndevsc = devsc.__main__:main\n")

file(GLOB package CONFIGURE_DEPENDS devsc/*.py devsc/*.pyi devsc/py.typed)
set(notices ${PROJECT_BINARY_DIR}/NOTICES.txt ${PROJECT_BINARY_DIR}/NOTICES-models.txt)
file(REAL_PATH ${ANTLR4_SHARED_LIBRARY} antlr)
set(wheel ${PROJECT_BINARY_DIR}/devsc-${PROJECT_VERSION}-${tag}.whl)
set(information ${stage}/devsc-${PROJECT_VERSION}.dist-info)
add_custom_command(
  OUTPUT ${wheel}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${stage}/devsc
  COMMAND ${CMAKE_COMMAND} -E copy ${package} $<TARGET_FILE:devsc_python> ${antlr} ${stage}/devsc
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${about} ${information}
  COMMAND ${CMAKE_COMMAND} -E copy ${notices} ${information}
  COMMAND /usr/bin/python3 -m wheel pack ${stage} --dest-dir ${PROJECT_BINARY_DIR}
  DEPENDS devsc_python ${package} ${notices} ${about}/METADATA
  VERBATIM)
add_custom_target(wheel DEPENDS ${wheel})
