add_library(devs_fmi_variables STATIC variables.cpp)
target_link_libraries(devs_fmi_variables PUBLIC devs_data)
add_runtime_object(fmi SOURCES functions.cpp unit.cpp LIBRARIES devs_fmi_variables devs_data)
