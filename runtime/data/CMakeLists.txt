find_package(utf8cpp REQUIRED)

add_folder_library(devs_data . devs_kernel)
target_link_libraries(devs_data PRIVATE Boost::headers nlohmann_json::nlohmann_json utf8cpp)
