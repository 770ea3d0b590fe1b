# Read by find_package(devsc).
include("${CMAKE_CURRENT_LIST_DIR}/devsc-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/devsc-functions.cmake")
