file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(devsc_explore STATIC ${sources})
target_link_libraries(devsc_explore PUBLIC devsc_eval devs_data)
